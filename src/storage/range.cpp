#include "idmill/range.hpp"

#include "core/utf8.hpp"
#include "idmill/build.hpp"
#include "idmill/layout.hpp"
#include "storage/engines.hpp"

namespace idmill {
namespace {

Failure not_in_time_order(Storage storage, Kind kind) {
  std::string sound;
  for (std::size_t i = 0; i < names<Storage>.size(); ++i) {
    const auto other = static_cast<Storage>(i);
    if ((engine_of(other) == engine_of(storage) || kind == Kind::sqlserver) &&
        detail::keeps_time_order(other, kind)) {
      sound.append(sound.empty() ? "; they are in order in " : " and ").append(name_of(other));
    }
  }
  return {Errc::invalid_argument,
          std::string(name_of(storage)) + " does not keep " + std::string(name_of(kind)) +
              " ids in time order, so no range selects a time span" + sound};
}

}  // namespace

Result<Uuid> least_id_at(Timestamp time, Kind kind) {
  if (kind == Kind::ulid) {
    const Result<Ulid> least = make_ulid(time, {});
    return least ? Result<Uuid>(to_uuid(*least)) : least.error();
  }
  if (kind != Kind::v7 && kind != Kind::sqlserver) {
    return Failure{Errc::invalid_argument, "only v7, ulid and sqlserver ids have time ranges"};
  }
  const Result<Uuid> least = make_uuid7(time, {});
  return least && kind == Kind::sqlserver ? apply_layout(*least, Layout::sqlserver) : least;
}

Result<IdRange> id_range(Timestamp from, Timestamp to, Kind kind) {
  const Result<Uuid> first = least_id_at(from, kind);
  const Result<Uuid> second = least_id_at(to, kind);
  if (!first || !second) {
    return first ? second.error() : first.error();
  }
  if (to < from) {
    return Failure{Errc::invalid_argument, "the span ends before it starts"};
  }
  return IdRange{kind, *first, *second};
}

Result<std::string> range_sql(const IdRange& range, Storage storage, std::string_view column,
                              std::string_view table) {
  if (!detail::keeps_time_order(storage, range.kind)) {
    return not_in_time_order(storage, range.kind);
  }
  if (column.empty()) {
    return Failure{Errc::invalid_argument, "the column's name is empty"};
  }
  if (detail::printable(column) != column || detail::printable(table) != table) {
    return Failure{Errc::invalid_argument, "a name holds a control character, or is not UTF-8"};
  }
  const Engine engine = engine_of(storage);
  const std::string name = (table.empty() ? "" : detail::quote_identifier(table, engine) + ".") +
                           detail::quote_identifier(column, engine);
  return name + " >= " + detail::sql_literal(range.first, storage, range.kind) + " AND " + name +
         " < " + detail::sql_literal(range.second, storage, range.kind);
}

}  // namespace idmill
