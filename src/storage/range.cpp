#include "idmill/range.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/utf8.hpp"
#include "families/parts.hpp"
#include "storage/engines.hpp"

namespace idmill {
namespace {

using detail::Family;

Failure range_refusal(std::string reason) { return {Errc::invalid_argument, std::move(reason)}; }

bool orders_by_time(Storage storage, const Family& family) {
  const detail::Holds holds = detail::facts_of(storage).holds;
  // Numbers of different lengths do not sort as text, and only 128 bits fit a UUID type.
  const bool fits = family.form || (holds == detail::Holds::text && family.text_size > 0) ||
                    (holds == detail::Holds::bytes && family.width > 0);
  return fits && detail::keeps_time_order(storage, family.kind);
}

Failure not_in_time_order(Storage storage, const Family& family) {
  std::string sound;
  for (std::size_t i = 0; i < names<Storage>.size(); ++i) {
    const auto other = static_cast<Storage>(i);
    if ((engine_of(other) == engine_of(storage) || family.layout != Layout::rfc) &&
        orders_by_time(other, family)) {
      sound.append(sound.empty() ? "; they are in order in " : " and ").append(name_of(other));
    }
  }
  if (family.numeric) {
    sound.append(" and ").append(name_of(engine_of(storage))).append(":bigint");
  }
  return range_refusal(std::string(name_of(storage)) + " does not keep " +
                       std::string(family.name()) +
                       " ids in time order, so no range selects a time span" + sound);
}

/// The least id whose own time is not before `time`.
Result<AnyId> least_from(const Family& family, Timestamp time) {
  constexpr detail::IdBuffer zeros{};
  // Far beyond what any id holds, and still within PreciseTime.
  constexpr Timestamp farthest = detail::start_of_year(30'000);
  PreciseTime bound = std::clamp(time, detail::start_of_year(0), farthest);
  if (bound > family.scale.epoch) {
    bound +=
        (family.scale.tick - (bound - family.scale.epoch) % family.scale.tick) % family.scale.tick;
  }
  return family.make(family, bound, std::span(zeros).first(family.width));
}

std::string literal_of(const AnyId& id, Storage storage) {
  if (detail::family_of(id.kind()).form) {
    return detail::sql_literal(detail::uuid_of(id), storage, id.kind());
  }
  const detail::StorageFacts& facts = detail::facts_of(storage);
  const std::string digits =
      facts.holds == detail::Holds::text ? id.to_string() : detail::hex_of(id);
  return std::string(facts.literal_prefix) + digits + std::string(facts.literal_suffix);
}

Result<std::string> between(Engine engine, std::string_view column, std::string_view table,
                            const std::string& first, const std::string& second) {
  if (column.empty()) {
    return range_refusal("the column's name is empty");
  }
  if (detail::printable(column) != column || detail::printable(table) != table) {
    return range_refusal("a name holds a control character, or is not UTF-8");
  }
  const std::string name = (table.empty() ? "" : detail::quote_identifier(table, engine) + ".") +
                           detail::quote_identifier(column, engine);
  return name + " >= " + first + " AND " + name + " < " + second;
}

}  // namespace

Result<AnyIdRange> any_id_range(Timestamp from, Timestamp to, const KindSpec& kind) {
  const Result<Family> family = detail::family_of(kind);
  if (!family) {
    return family.error();
  }
  if (family->numeric && !family->has_time()) {
    return range_refusal("a snowflake's time depends on whose it is: name a flavor or an epoch");
  }
  if (!detail::has_time_ranges(*family)) {
    return range_refusal(std::string(family->name()) + " ids have no time ranges");
  }
  const Result<AnyId> first = least_from(*family, from);
  const Result<AnyId> second = least_from(*family, to);
  if (!first || !second) {
    return first ? second.error() : first.error();
  }
  if (to < from) {
    return range_refusal("the span ends before it starts");
  }
  return AnyIdRange{*first, *second};
}

Result<Uuid> least_id_at(Timestamp time, Kind kind) {
  const Family& family = detail::family_of(kind);
  if (!family.form || !detail::has_time_ranges(family)) {
    return range_refusal("only v7, ulid and sqlserver ids have time ranges of 128 bits");
  }
  const Result<AnyId> least = least_from(family, time);
  return least ? Result(detail::uuid_of(*least)) : least.error();
}

Result<IdRange> id_range(Timestamp from, Timestamp to, Kind kind) {
  if (const Result<Uuid> first = least_id_at(from, kind); !first) {
    return first.error();
  }
  const Result<AnyIdRange> range = any_id_range(from, to, {kind});
  if (!range) {
    return range.error();
  }
  return IdRange{kind, detail::uuid_of(range->first), detail::uuid_of(range->second)};
}

Result<std::string> range_sql(const AnyIdRange& range, Storage storage, std::string_view column,
                              std::string_view table) {
  const Family& family = detail::family_of(range.first.kind());
  if (!orders_by_time(storage, family)) {
    return not_in_time_order(storage, family);
  }
  return between(engine_of(storage), column, table, literal_of(range.first, storage),
                 literal_of(range.second, storage));
}

Result<std::string> range_sql(const IdRange& range, Storage storage, std::string_view column,
                              std::string_view table) {
  const AnyIdRange any{detail::to_any_id(range.first, range.kind),
                       detail::to_any_id(range.second, range.kind)};
  return range_sql(any, storage, column, table);
}

Result<std::string> range_sql(const AnyIdRange& range, Engine engine, std::string_view column,
                              std::string_view table) {
  const Family& family = detail::family_of(range.first.kind());
  if (!family.numeric) {
    return range_refusal("a BIGINT cannot hold " + std::string(family.name()) + " ids");
  }
  const std::uint64_t second = detail::number_of(range.second);
  if (second > std::numeric_limits<std::int64_t>::max()) {
    return Failure{Errc::time_out_of_range, "the span ends past what a signed BIGINT holds"};
  }
  return between(engine, column, table, std::to_string(detail::number_of(range.first)),
                 std::to_string(second));
}

}  // namespace idmill
