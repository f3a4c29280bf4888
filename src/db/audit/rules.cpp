#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "analysis/scan/scan_findings.hpp"
#include "db/audit/fixes.hpp"
#include "db/audit/rule.hpp"
#include "db/audit/script.hpp"
#include "idmill/collision.hpp"
#include "storage/engines.hpp"
#include "text/iso8601.hpp"

namespace idmill::db::auditing {
namespace {

constexpr double growing_table_rows = 10'000;
constexpr double large_table_rows = 50'000;
constexpr double worrying_collision_chance = 1e-6;
constexpr double likely_collision_chance = 0.01;

/// "about 5.1% of the ids are v7 in the dotnet layout". Only an unbiased sample gives a share.
std::string sighting(const Contents& contents, const IdGroup& group) {
  const std::string kind = detail::describe_group(group);
  if (!contents.unbiased || group.share == 0) {
    return "some ids are " + kind;
  }
  if (group.share == 1) {
    return contents.whole ? "every id is " + kind : "every sampled id is " + kind;
  }
  return fmt::format("{}{} of the ids are {}", contents.whole ? "" : "about ",
                     detail::percent_text(group.share), kind);
}

bool is_time_ordered(const IdGroup& group) {
  return group.layout == Layout::rfc && detail::keeps_time_order(Storage::mysql_binary, group.kind);
}

std::string size_text(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) {
    bytes /= 1000;
  }
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

MaybeVerdict judge_random_key(const Subject& s) {
  const IdGroup* group = s.contents.majority();
  if (!group || (group->kind != Kind::v4 && group->kind != Kind::nanoid) || !s.leads_key ||
      s.size.rows < growing_table_rows) {
    return std::nullopt;
  }
  const bool clustered = s.column.table->clustered;
  Verdict verdict{
      .severity = clustered ? Severity::error : Severity::warning,
      .evidence = fmt::format(
          "the primary key of {} is a random {}, so each insert lands on another page of {}",
          s.size.text, group->kind == Kind::v4 ? "v4" : "Nano ID",
          clustered ? "the table itself, which is clustered on it" : "the index"),
      .fix =
          [v4 = group->kind == Kind::v4] {
            return comment(
                v4 ? "Give new rows v7 ids (idmill new v7; uuid7() in SQL); the old ones can stay. "
                     "If ids must hide their time, mask them (idmill mask). To see what it costs "
                     "on this server: idmill db lab URL --keys v4,v7"
                   : "Key the table on a bigint or a v7, and keep the Nano ID in a unique column. "
                     "To see what it costs on this server: idmill db lab URL --keys nanoid,v7");
          },
  };
  if (s.size.rows < large_table_rows) {
    verdict.severity = Severity::note;
    verdict.evidence += "; that will cost once it outgrows the cache";
  }
  if (std::ranges::any_of(s.contents.present, is_time_ordered)) {
    verdict.severity = Severity::note;
    verdict.evidence += "; but some ids are time-ordered, and if new rows get those, all is well";
  }
  return verdict;
}

MaybeVerdict judge_text(const Subject& s) {
  const Census& census = s.contents.census;
  if (census.forms.empty() || census.forms[0].count * 10 < census.total * 9) {
    return std::nullopt;
  }
  const Form form = census.forms[0].form;
  // 32 hex digits with no sign of a UUID are a hash, and a TypeID's prefix is there on purpose.
  if (form == Form::type_id || (form == Form::hex && census.groups[0].kind == Kind::unknown)) {
    return std::nullopt;
  }
  const double waste = s.contents.mean_size - sizeof(Uuid);
  return Verdict{
      .evidence = fmt::format(
          "{} text takes {:.0f} bytes where 16 would do: over {}, that wastes {} in the table, and "
          "as much in each index that holds the column",
          form == Form::ulid ? "ULID" : "UUID", s.contents.mean_size, s.size.text,
          size_text(waste * s.size.rows)),
      .fix = [&s, form] { return store_as_bytes(s, form); },
      .family_fix = "bytes",
  };
}

Verdict layout_verdict(const Subject& s, Severity severity, std::string evidence) {
  return {severity, std::move(evidence), [&s] { return restore_byte_order(s); }, "layout"};
}

MaybeVerdict judge_mixed_layouts(const Subject& s) {
  std::set<Layout> layouts;
  std::string evidence;
  for (const IdGroup& group : s.contents.present) {
    // An id in the sqlserver layout is another UUID, and is read like any other.
    layouts.insert(group.layout == Layout::sqlserver ? Layout::rfc : group.layout);
    evidence += sighting(s.contents, group) + "; ";
  }
  if (layouts.size() < 2) {
    return std::nullopt;
  }
  return layout_verdict(s, Severity::error,
                        evidence + "a reader that expects one layout misreads the others");
}

template <Layout layout>
MaybeVerdict judge_scattered_v7(const Subject& s) {
  const IdGroup* group = s.contents.find(Kind::v7, layout);
  if (!group) {
    return std::nullopt;
  }
  return layout_verdict(s, Severity::warning,
                        sighting(s.contents, *group) +
                            ", which does not sort by time, so inserts scatter over the index");
}

const NanoidShape* nanoid_shape(const Subject& s) {
  const IdGroup* group = s.contents.find(Kind::nanoid);
  return group && group->nanoid ? &*group->nanoid : nullptr;
}

MaybeVerdict judge_case(const Subject& s) {
  const NanoidShape* shape = nanoid_shape(s);
  if (!shape || !shape->mixed_case || !s.column.ignores_case) {
    return std::nullopt;
  }
  return Verdict{
      .evidence = fmt::format(
          "the ids have letters of both cases, but {} ignores case: an id in the wrong case finds "
          "the row, and two that differ only in case collide",
          s.column.base_type == "citext" ? s.column.base_type : "collation " + s.column.collation),
      .fix = [&s] { return compare_bytewise(s); },
      .family_fix = "collation",
  };
}

MaybeVerdict judge_collation(const Subject& s) {
  const auto& forms = s.contents.census.forms;
  if (forms.empty() || std::ranges::none_of(s.contents.present, is_time_ordered)) {
    return std::nullopt;
  }
  const bool crockford = forms[0].form == Form::ulid || forms[0].form == Form::type_id;
  const auto& misorder = s.collations.misorder(s.column, crockford);
  if (!misorder) {
    return std::nullopt;
  }
  return Verdict{
      .evidence = fmt::format(
          "collation {} sorts '{}' before '{}', so the ids do not sort by time, and ranges of them "
          "give the wrong rows",
          s.column.collation, misorder->first, misorder->second),
      .fix = [&s] { return compare_bytewise(s); },
      .family_fix = "collation",
  };
}

MaybeVerdict judge_mariadb_uuid(const Subject& s) {
  if (s.connection.engine() != Engine::mariadb || s.column.holds != Holds::uuid) {
    return std::nullopt;
  }
  if (const IdGroup* ulids = s.contents.find(Kind::ulid)) {
    return Verdict{
        Severity::error,
        sighting(s.contents, *ulids) +
            ": the UUID type refuses a quarter of all ULIDs as text, silently changes them as "
            "bytes, and sorts a further fifth out of order",
        [&s] {
          return store_as_binary(
              s, "Ids that were already changed stay so: compare them with another copy.");
        },
        "binary"};
  }
  const std::string version = s.connection.version().text;
  if (!s.contents.find(Kind::v7) || !detail::mariadb_misorders_v7(version)) {
    return std::nullopt;
  }
  return Verdict{Severity::warning,
                 "the UUID type of MariaDB " + version + " sorts v7 by its last group, not by time",
                 [&s] {
                   return store_as_binary(
                       s,
                       "Upgrade the server and rebuild the table (ALTER TABLE … FORCE), or run "
                       "this.");
                 },
                 "binary"};
}

/// Where case is ignored, a symbol meets itself or its twin.
double effective_bits(const NanoidShape& shape, bool ignores_case) {
  const auto symbols = static_cast<double>(shape.alphabet_size);
  if (!ignores_case || !shape.mixed_case) {
    return shape.bits;
  }
  const double letters = std::clamp(symbols - 10, 0.0, 52.0);
  return shape.bits * std::log2(symbols * symbols / (symbols + letters)) / std::log2(symbols);
}

MaybeVerdict judge_short_id(const Subject& s) {
  const NanoidShape* shape = nanoid_shape(s);
  if (!shape || !refuses_repeats(s.column) || !s.column.parents.empty()) {
    return std::nullopt;
  }
  const double bits = effective_bits(*shape, s.column.ignores_case);
  const double share = s.contents.find(Kind::nanoid)->share;
  const double chance = *collision_probability({bits}, s.size.rows * (share == 0 ? 1 : share));
  if (chance < worrying_collision_chance) {
    return std::nullopt;
  }
  const double bits_per_symbol = bits / shape->bits * std::log2(shape->alphabet_size);
  const std::size_t enough = *nanoid_length_for(
      100 * s.size.rows, 1e-9, static_cast<std::size_t>(std::lround(std::exp2(bits_per_symbol))));
  const std::size_t length =
      shape->length + enough - static_cast<std::size_t>(std::lround(bits / bits_per_symbol));
  return Verdict{
      .severity = chance >= likely_collision_chance ? Severity::error : Severity::warning,
      .evidence = fmt::format(
          "ids of {} symbols out of {} have {:.0f} random bits; among {}, the chance that two are "
          "drawn alike is {}",
          shape->length, shape->alphabet_size, bits, s.size.text,
          chance >= likely_collision_chance ? detail::percent_text(chance)
                                            : "1 in " + with_commas(std::round(1 / chance))),
      .fix =
          [&s, length] {
            return lengthen(s, length,
                            fmt::format("Make new ids of {} symbols, for a chance of one in a "
                                        "billion at a hundred times the rows. Until then, draw "
                                        "again when an insert finds its id taken.",
                                        length));
          },
  };
}

MaybeVerdict judge_time(const Subject& s) {
  const auto group = std::ranges::find_if(s.contents.present, &IdGroup::future);
  if (group == s.contents.present.end()) {
    return std::nullopt;
  }
  return Verdict{
      .evidence = fmt::format("{}{} {} {} stamped more than a day ahead, up to {}",
                              s.contents.whole ? "" : "at least ", with_commas(group->future),
                              name_of(group->kind), group->future == 1 ? "id is" : "ids are",
                              detail::to_iso8601(group->latest.value_or(s.now), 0)),
      .fix = [&s, group] { return list_future_ids(s, *group); },
  };
}

constexpr auto rule_table = std::to_array<Rule>({
    {"random-primary-key", judge_random_key},
    {"id-as-text", judge_text},
    {"mixed-layouts", judge_mixed_layouts},
    {"swapped-v7", judge_scattered_v7<Layout::mysql_swap>},
    {"dotnet-byte-order", judge_scattered_v7<Layout::dotnet>},
    {"case-insensitive-nanoid", judge_case},
    {"collation-breaks-order", judge_collation},
    {"mariadb-uuid-unsafe", judge_mariadb_uuid},
    {"short-random-id", judge_short_id},
    {"implausible-time", judge_time},
});

}  // namespace

std::span<const Rule> sample_rules() { return rule_table; }

}  // namespace idmill::db::auditing
