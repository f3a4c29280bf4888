#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "analysis/scan/scan_findings.hpp"
#include "db/audit/fixes.hpp"
#include "db/audit/rule.hpp"
#include "db/audit/script.hpp"
#include "db/schema/link_names.hpp"
#include "families/family.hpp"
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

/// A session's key or a token must be all random, and a time would give away when it was made.
bool holds_secrets(const Subject& s) {
  constexpr auto telling =
      std::to_array<std::string_view>({"session", "sessions", "sessionid", "sid", "token", "tokens",
                                       "secret", "secrets", "nonce", "nonces", "apikey"});
  // A Nano ID has 126 bits. More are drawn only to be hard to guess.
  constexpr double secret_bits = 140;
  const IdGroup* group = s.contents.majority();
  schema::NameWords words = schema::words_in(s.column.name);
  if (const schema::NameWords table = schema::words_in(s.column.table->name); !table.empty()) {
    words.push_back(table.back());
  }
  return (group != nullptr && group->nanoid && group->nanoid->bits > secret_bits) ||
         std::ranges::find_first_of(words, telling) != words.end();
}

MaybeVerdict judge_random_default(const Subject& s) {
  constexpr auto makers = std::to_array<std::string_view>(
      {"gen_random_uuid", "uuid_generate_v4", "uuidv4", "uuid_v4", "uuid4"});
  const std::string function = uuid_function_of(s.column);
  if (s.column.primary != 1 || s.size.rows >= growing_table_rows || holds_secrets(s) ||
      std::ranges::count(makers, function) == 0) {
    return std::nullopt;
  }
  return Verdict{
      .severity = Severity::note,
      .evidence = fmt::format("the primary key's default, {}(), is a random v4: that costs nothing "
                              "at {}, but scatters inserts once the index outgrows the cache",
                              function, s.size.text),
      .fix = [&s] { return default_to_v7(s); },
  };
}

MaybeVerdict judge_random_key(const Subject& s) {
  const IdGroup* group = s.contents.majority();
  if (!group || detail::family_of(group->kind).made_from != detail::MadeFrom::random ||
      !s.leads_key || s.size.rows < growing_table_rows || holds_secrets(s)) {
    return std::nullopt;
  }
  const bool clustered = s.column.table->clustered;
  Verdict verdict{
      .severity = clustered ? Severity::error : Severity::warning,
      .evidence = fmt::format(
          "the primary key of {} is a random {}, so each insert lands on another page of {}",
          s.size.text, group->kind == Kind::nanoid ? "Nano ID" : name_of(group->kind),
          clustered ? "the table itself, which is clustered on it" : "the index"),
      .fix =
          [v4 = group->kind == Kind::v4] {
            return comment(
                v4 ? "Give new rows v7 ids (idmill new v7; uuid7() in SQL); the old ones can stay. "
                     "If ids must hide their time, mask them (idmill mask). To see what it costs "
                     "on this server: idmill db lab URL --keys v4,v7"
                   : "Key the table on a bigint or a v7, and keep this id in a unique column. "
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
  const auto has_both_cases = [](const IdGroup& group) {
    return group.nanoid ? group.nanoid->mixed_case : detail::family_of(group.kind).case_matters;
  };
  if (!s.column.ignores_case || std::ranges::none_of(s.contents.present, has_both_cases)) {
    return std::nullopt;
  }
  return Verdict{
      .evidence = fmt::format(
          "the ids have letters of both cases, but {} ignores case: an id in the wrong case finds "
          "the row, and two that differ only in case collide",
          s.column.base_type == "citext" ? s.column.base_type : "collation " + s.column.collation),
      .fix = [&s] { return compare_bytewise(s); },
      .shared_fix = "collation",
  };
}

/// The symbols of the time-ordered ids that the column holds as text; empty if it has none.
std::string ordered_symbols(const Contents& contents) {
  const auto group = std::ranges::find_if(contents.present, is_time_ordered);
  if (group == contents.present.end()) {
    return {};
  }
  if (!detail::family_of(group->kind).form) {
    return contents.spellings.symbols_at(detail::family_of(group->kind).text_size);
  }
  if (contents.census.forms.empty()) {
    return {};
  }
  const Form form = contents.census.forms[0].form;
  return form == Form::ulid || form == Form::type_id ? "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
                                                     : "0123456789abcdef";
}

MaybeVerdict judge_collation(const Subject& s) {
  const auto& misorder = s.collations.misorder(s.column, ordered_symbols(s.contents));
  if (!misorder) {
    return std::nullopt;
  }
  return Verdict{
      .evidence = fmt::format(
          "collation {} sorts '{}' before '{}', so the ids do not sort by time, and ranges of them "
          "give the wrong rows",
          s.column.collation, misorder->first, misorder->second),
      .fix = [&s] { return compare_bytewise(s); },
      .shared_fix = "collation",
  };
}

MaybeVerdict judge_mariadb_uuid(const Subject& s) {
  if (s.database.engine() != Engine::mariadb || s.column.holds != Holds::uuid) {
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
  const std::string version = s.database.connection().version().text;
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
                                            : "1 in " + with_commas(std::llround(1 / chance))),
      .fix =
          [&s, length] {
            return lengthen(s.database, columns_tied_to(s.column), length,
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
                              detail::to_iso8601(group->latest.value_or(s.database.now()), 0)),
      .fix = [&s, group] { return list_future_ids(s, *group); },
  };
}

constexpr auto rule_table = std::to_array<Rule>({
    {"random-primary-key", judge_random_key},
    {"random-key-default", judge_random_default},
    {"id-as-text", judge_text},
    {"mixed-spellings", judge_spellings},
    {"wrong-id-type", judge_width},
    {"mixed-layouts", judge_mixed_layouts},
    {"swapped-v7", judge_scattered_v7<Layout::mysql_swap>},
    {"dotnet-byte-order", judge_scattered_v7<Layout::dotnet>},
    {"java-byte-order", judge_scattered_v7<Layout::java_legacy>},
    {"case-insensitive-nanoid", judge_case},
    {"collation-breaks-order", judge_collation},
    {"mariadb-uuid-unsafe", judge_mariadb_uuid},
    {"short-random-id", judge_short_id},
    {"implausible-time", judge_time},
});

}  // namespace

std::span<const Rule> sample_rules() { return rule_table; }

}  // namespace idmill::db::auditing
