#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "db/audit/fixes.hpp"
#include "db/audit/rule.hpp"
#include "db/schema/link_names.hpp"
#include "db/schema/links.hpp"

namespace idmill::db::auditing {
namespace {

constexpr std::size_t uuid_text_length = 36;

std::size_t digits_in(Whole number) { return fmt::formatted_size("{}", number); }

/// The characters that the longest value of its type takes; 0 when there is no limit.
std::size_t widest_text_of(const Column& column) {
  if (column.holds == Holds::uuid) {
    return uuid_text_length;
  }
  return column.most > 0 ? digits_in(column.most) : column.max_length;
}

bool is_narrower(const Column& column, const Column& parent) {
  if (column.most > 0) {
    return parent.holds == Holds::integer && column.most < parent.most;
  }
  const std::size_t widest = column.holds == Holds::bytes && parent.holds != Holds::bytes
                                 ? sizeof(Uuid)
                                 : widest_text_of(parent);
  return column.max_length != 0 && (widest == 0 || column.max_length < widest);
}

bool holds_uuids(const Column& column) {
  return column.holds == Holds::uuid ||
         (column.holds == Holds::bytes && column.max_length == sizeof(Uuid));
}

/// Such a link can hold no key at all.
bool is_number_for_uuid(const Column& column, const Column& parent) {
  const auto is_other_number = [&](const Column& other) {
    return other.unique && other.holds == Holds::integer;
  };
  return column.holds == Holds::integer && holds_uuids(parent) &&
         std::ranges::none_of(parent.table->columns, is_other_number);
}

bool differs_in_type(const Column& column, const Column& parent) {
  if (column.holds == Holds::text) {
    return parent.holds == Holds::integer || holds_uuids(parent);
  }
  return (holds_uuids(column) && column.holds != parent.holds) ||
         is_number_for_uuid(column, parent);
}

/// No value can show these, so the name must be the table's own, word for word.
void add_numbers_for_uuids(const Schema& schema, std::vector<Link>& links) {
  const schema::KeysByName keys(single_keys(schema));
  for (const auto& [name, table] : schema.tables) {
    for (const Column& column : table.columns) {
      if (column.holds != Holds::integer || !is_named_id(column) || column.inherited ||
          column.unique || !column.foreign_keys.empty() || type_column_of(column) != nullptr) {
        continue;
      }
      const std::vector<schema::NameFit> fits = keys.fits(column);
      const Column* key = fits.empty() || !fits[0].whole ? nullptr : fits[0].keys[0];
      if (key != nullptr && key->table != &table && is_number_for_uuid(column, *key) &&
          schema::words_in(key->table->name).size() == subject_of(column).size()) {
        links.push_back({column, *key, Link::By::name});
      }
    }
  }
}

std::string reference_of(const Link& link) {
  constexpr std::array grounds{"", ", by its name and values,", ", by its name,",
                               ", by the type column beside it,"};
  return fmt::format("{} {}{} to {}", typed_title_of(link.column),
                     link.by == Link::By::foreign_key ? "refers" : "seems to refer",
                     grounds[static_cast<std::size_t>(link.by)], typed_title_of(link.parent));
}

MaybeVerdict narrow_number(Database& database, const Link& link, const Counted* counter) {
  const Column& column = link.column;
  const Ends& ends = database.ends_of(link.parent);
  Whole greatest = ends.top.empty() ? 0 : ends.top[0];
  // Along a foreign key, sequence-exhaustion says how far the counter has come.
  if (counter && link.by != Link::By::foreign_key) {
    greatest = std::max(greatest, counter->state.last);
  }
  if (column.most >= bigint_max && greatest <= column.most / 2) {
    return std::nullopt;
  }
  Verdict verdict{
      .severity = Severity::note,
      .evidence = fmt::format("{}, but stops at {}", reference_of(link), with_commas(column.most)),
      .fix = [&database, &link] {
        if (link.column.most >= bigint_max) {
          return comment(fmt::format("Give it the type {}.", link.parent.type));
        }
        Script script(database, descendants_of(link.column));
        const bool mysql = database.engine() != Engine::postgresql;
        widen_to_bigint(script, mysql && (link.column.least == 0 || link.parent.most > bigint_max));
        return script.text(
            "Changing a column's type rewrites its table, and blocks writes meanwhile.", true);
      }};
  verdict.command = widening_command(database, column);
  if (greatest > column.most / 2) {
    verdict.severity = greatest > column.most ? Severity::error : Severity::warning;
    verdict.evidence +=
        fmt::format(", and the parent has reached {}{}", with_commas(greatest),
                    greatest > column.most ? ": no link to that row can be stored" : "");
  }
  return verdict;
}

MaybeVerdict narrow_text(Database& database, const Link& link, const Contents* parent_contents) {
  const Column& parent = link.parent;
  std::size_t longest = parent_contents ? parent_contents->spellings.longest : 0;
  if (parent.holds == Holds::uuid) {
    // Its 32 digits fit without their hyphens.
    longest = link.column.max_length == 32 ? 32 : uuid_text_length;
  } else if (const Ends& ends = parent.most > 0 ? database.ends_of(parent) : Ends{};
             !ends.top.empty()) {
    longest = digits_in(ends.top[0]);
  }
  const bool fails = longest > link.column.max_length;
  return Verdict{
      .severity = fails ? Severity::error : Severity::note,
      .evidence =
          reference_of(link) +
          (fails ? fmt::format(", which has ids of {} characters: no link to those can be stored",
                               longest)
                 : ", which can hold longer ids"),
      .fix = [&database, &link] {
        const std::size_t widest = widest_text_of(link.parent);
        return widest == 0
                   ? comment(fmt::format("Give it the type {}.", link.parent.type))
                   : lengthen(database, descendants_of(link.column), widest,
                              fmt::format("The parent's ids can have {} characters.", widest));
      }};
}

}  // namespace

std::vector<Link> links_in(Database& database,
                           const std::function<bool(const Column&)>& is_wanted) {
  const Schema& schema = database.schema();
  std::vector<Link> links;
  for (const auto& [name, table] : schema.tables) {
    for (const Column& column : table.columns) {
      for (const Column* parent : column.parents) {
        links.push_back({column, *parent, Link::By::foreign_key});
      }
    }
  }
  add_numbers_for_uuids(schema, links);
  const schema::Links found = database.links_to(single_keys(schema), [&](const Column& column,
                                                                         const Column& parent) {
    return is_wanted(column) && (is_narrower(column, parent) || differs_in_type(column, parent));
  });
  for (const schema::LikelyLink& link : found.likely) {
    links.push_back({*link.column, *link.parent,
                     link.sampled == 0 ? Link::By::name : Link::By::name_and_values});
  }
  for (const schema::PolymorphicPair& pair : found.polymorphic) {
    for (const schema::PolymorphicTarget& target : pair.targets) {
      links.push_back({*pair.id, *target.parent, Link::By::type_column});
    }
  }
  return links;
}

MaybeVerdict judge_link_width(Database& database, const Link& link, const Contents* parent_contents,
                              const Counted* parent_counter) {
  if (!is_narrower(link.column, link.parent)) {
    return std::nullopt;
  }
  return link.column.most > 0 ? narrow_number(database, link, parent_counter)
                              : narrow_text(database, link, parent_contents);
}

MaybeVerdict judge_link_type(const Link& link) {
  if (is_number_for_uuid(link.column, link.parent)) {
    return Verdict{.severity = Severity::error,
                   .evidence = reference_of(link) + ", but a number cannot hold a UUID",
                   .fix = [&link] {
                     return comment(fmt::format(
                         "Give it the type {}. The numbers in it lead to no row: restore those "
                         "links from another source.",
                         link.by == Link::By::type_column ? "text, or that of every parent"
                                                          : link.parent.type));
                   }};
  }
  if (link.by != Link::By::name_and_values || !differs_in_type(link.column, link.parent)) {
    return std::nullopt;
  }
  return Verdict{
      .evidence = reference_of(link) +
                  ", of another type: a join needs a cast, and no foreign key can guard it",
      .fix = [&link] {
        return comment(
            fmt::format("If every value is such a key, give it the type {} and a foreign key.",
                        link.parent.type));
      }};
}

}  // namespace idmill::db::auditing
