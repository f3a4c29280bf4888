#include "db/migrate/survey/loose_links.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "db/migrate/model/names.hpp"
#include "db/migrate/model/refusal.hpp"
#include "db/migrate/survey/columns.hpp"
#include "db/migrate/survey/edges.hpp"
#include "db/schema/links.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate {
namespace {

/// Where the sign first stands outside quoted names, or the end of the text.
std::size_t find_unquoted(std::string_view text, std::string_view sign) {
  const sql::Tokens tokens(text, sql::Dialect::option);
  const auto found = std::ranges::find(tokens, sign, &sql::Token::text);
  return found == tokens.end() ? text.size() : found->start;
}

schema::Links search(const LiveSchema& catalog, const Migration& migration, bool thorough) {
  std::vector<const Column*> keys;
  for (const TableName& table : migration.chosen) {
    const Column* key = old_key(catalog, migration, table);
    if (key != nullptr && !is_chosen_for_link(catalog, migration, table)) {
      keys.push_back(key);
    }
  }
  if (keys.empty()) {
    return {};
  }
  std::vector<Unread> unread;
  const schema::Attempt attempt = [&](const Place& place, const std::function<void()>& read) {
    return schema::try_reading(unread, place, read);
  };
  return schema::find_links(catalog.connection, catalog.schema, keys, attempt,
                            thorough ? schema::Reading::thorough : schema::Reading::bounded);
}

ColumnName name_of_column(const Column& column) {
  return {column.table->table_name(), column.name};
}

std::string typed_option(const schema::PolymorphicPair& pair, const std::string& parent,
                         const std::string& type) {
  return "--references '" + shown(pair.id->table->table_name(), pair.id->name) + "=" + parent +
         ":" + type + "'";
}

/// For a type that names no table, the option says TABLE. A user might paste a guess, and that
/// would tie the rows to the wrong table.
Strings typed_options(const schema::PolymorphicPair& pair) {
  constexpr std::size_t most_unknown_types = 5;
  Strings options = each(pair.targets, [&](const schema::PolymorphicTarget& target) {
    return typed_option(pair, shown(target.parent->table->table_name()), target.type_value);
  });
  for (std::size_t i = 0; i < std::min(pair.unknown_types.size(), most_unknown_types); ++i) {
    options.push_back(typed_option(pair, "TABLE", pair.unknown_types[i]));
  }
  return options.empty() ? Strings{typed_option(pair, "TABLE", "TYPE")} : options;
}

TableName only_parent(const Migration& migration, const schema::Links& found,
                      const ColumnName& link, const std::string& spelling) {
  TableNames parents;
  for (const schema::LikelyLink& likely : found.likely) {
    if (name_of_column(*likely.column) == link) {
      add_once(parents, likely.parent->table->table_name());
    }
  }
  if (migration.chosen.size() == 1) {
    return migration.chosen[0];
  }
  if (parents.size() != 1) {
    refuse(Code::bad_option, "--references " + spelling + ": say which table it refers to, as in " +
                                 spelling + "=" + shown(migration.chosen[0]));
  }
  return parents[0];
}

Reference read_reference(const LiveSchema& catalog, const Migration& migration,
                         const schema::Links& found, const std::string& spelling) {
  Reference reference{.link = catalog.find_column("--references", link_spelling(spelling))};
  const std::string target = spelling.substr(link_spelling(spelling).size());
  const std::size_t colon = find_unquoted(target, ":");
  const auto pair = std::ranges::find_if(found.polymorphic, [&](const auto& each) {
    return name_of_column(*each.id) == reference.link;
  });
  if (colon + 1 >= target.size() && pair != found.polymorphic.end()) {
    refuse(Code::bad_option,
           shown(reference.link.table, reference.link.column) + " is polymorphic: " +
               shown(pair->type->name) + " says which table each row refers to, and --references " +
               spelling + " would give rows of every type this table's UUIDs. Follow it by type",
           typed_options(*pair));
  }
  reference.parent = target.empty() ? only_parent(migration, found, reference.link, spelling)
                                    : catalog.table_named(target.substr(1, colon - 1));
  if (!contains(migration.chosen, reference.parent)) {
    refuse(Code::bad_option,
           "--references " + spelling + ": " + shown(reference.parent) + " is not being migrated");
  }
  if (colon + 1 < target.size()) {
    const Column* type =
        schema::type_column_of(catalog.column(reference.link.table, reference.link.column));
    if (!type) {
      refuse(Code::bad_option, "--references " + spelling + ": no column beside it gives a type");
    }
    reference.type_column = type->name;
    reference.type_value = target.substr(colon + 1);
  }
  return reference;
}

/// A retype has no links: it keeps every value, whatever that refers to.
std::vector<const Link*> links_on(const Migration& migration, const ColumnName& column) {
  return migration.is_rekey() ? migration.rekey().links_on(column) : std::vector<const Link*>();
}

/// Whether the column is the migration's own, was dismissed, or has no need to change.
bool is_settled(const Migration& migration, const Column& column) {
  const ColumnName name = name_of_column(column);
  const Twins twins = migration.twins_in(name.table);
  return contains(migration.unrelated, name) || name.table.name.starts_with("idmill_") ||
         is_map(*column.table) || contains(each(twins, &Twins::value_type::second), name.column) ||
         (!migration.is_rekey() &&
          (twins.contains(name.column) || is_finished(migration, column))) ||
         (migration.kind == Target::bigint && column.holds == schema::Holds::text);
}

/// Why `expand` would refuse to follow the column. Empty if it would not.
std::string why_unfollowable(const LiveSchema& catalog, const Migration& migration,
                             const Column& column, bool polymorphic) {
  const bool fits = can_change(migration, column);
  if (!fits || column.generated) {
    return "it is " + (fits ? "generated" : column.type);
  }
  const ColumnName name = name_of_column(column);
  Migration with_it = migration;
  if (migration.is_rekey()) {
    if (const std::string reason = why_no_link(column, polymorphic); !reason.empty()) {
      return "it " + reason;
    }
    with_it.rekey().parents.at(0).links.push_back(
        {.table = name.table, .column = name.column, .twin = temporary_name(name.column, 1)});
  } else {
    with_it.retype().conversions.push_back(
        {name.table, name.column, temporary_name(name.column, 1)});
  }
  return join(catalog.obstacles_to_twins(with_it, name.table), "; ");
}

/// What to do about a column: give `options`, unless `expand` would refuse them.
std::string cure(const LiveSchema& catalog, const Migration& migration, const Column& column,
                 bool polymorphic, const std::string& options) {
  const std::string reason = why_unfollowable(catalog, migration, column, polymorphic);
  return reason.empty()
             ? options
             : reason + ". So " +
                   (migration.is_rekey() ? "rewrite it from the map after `contract`"
                                         : "change it yourself") +
                   ", and give --unrelated " + shown(column.table->table_name(), column.name);
}

Strings loose_types(const LiveSchema& catalog, const Migration& migration,
                    schema::PolymorphicPair pair) {
  const ColumnName column = name_of_column(*pair.id);
  const std::vector<const Link*> links = links_on(migration, column);
  const std::string name = shown(column.table, column.column);
  const auto is_followed = [&](const std::string& type) {
    return std::ranges::any_of(links, [&](const Link* link) {
      return link->type_column.empty() || link->type_value == type;
    });
  };
  std::erase_if(pair.targets, [&](const auto& target) { return is_followed(target.type_value); });
  std::erase_if(pair.unknown_types, is_followed);
  if (pair.targets.empty() && pair.unknown_types.empty() && (pair.complete || !links.empty())) {
    return {};
  }
  return {name + " is polymorphic, by " + shown(pair.type->name) +
          (pair.targets.empty() ? ", and may refer to any table: " : ": ") +
          cure(catalog, migration, *pair.id, true,
               migration.is_rekey() ? join(typed_options(pair), " ") : "--references " + name)};
}

}  // namespace

const Column* old_key(const LiveSchema& catalog, const Migration& migration,
                      const TableName& name) {
  if (const Parent* parent = migration.is_rekey() ? migration.rekey().parent_of(name) : nullptr) {
    return catalog.schema.find(name, parent->key);
  }
  return key_of(catalog, name);
}

std::string link_spelling(const std::string& reference) {
  return reference.substr(0, find_unquoted(reference, "="));
}

std::vector<Reference> read_references(const LiveSchema& catalog, const Migration& migration) {
  const Strings& spellings = catalog.options.references;
  std::vector<Reference> references;
  if (!spellings.empty() && !migration.chosen.empty()) {
    const schema::Links found = search(catalog, migration, false);
    for (const std::string& spelling : spellings) {
      references.push_back(read_reference(catalog, migration, found, spelling));
    }
  }
  return references;
}

bool has_other_types(const LiveSchema& catalog, const Migration& migration, const Link& link) {
  return catalog.has_types_beyond(
      link, each(links_on(migration, {link.table, link.column}), &Link::type_value));
}

Strings stranded_types(const LiveSchema& catalog, const Migration& migration) {
  Strings faults;
  for (const ColumnName& column : migration.replaced_columns()) {
    const std::vector<const Link*> links = links_on(migration, column);
    if (!links.empty() && !links[0]->type_column.empty() &&
        has_other_types(catalog, migration, *links[0])) {
      faults.push_back(shown(column.table, column.column) +
                       " has rows of a type that it did not have at `expand`, and they would lose "
                       "their link: follow that type "
                       "with `run --references`, or run `expand` again, or `rollback`");
    }
  }
  return faults;
}

LooseLinks find_loose_links(const LiveSchema& catalog, const Migration& migration, bool thorough) {
  const schema::Links found = search(catalog, migration, thorough);
  LooseLinks loose;
  for (const schema::LikelyLink& link : found.likely) {
    const ColumnName column = name_of_column(*link.column);
    if (is_settled(migration, *link.column) || !links_on(migration, column).empty()) {
      continue;
    }
    const std::string name = shown(column.table, column.column);
    const std::string parent = shown(link.parent->table->table_name());
    const std::string which =
        migration.chosen.size() > 1 && migration.is_rekey() ? "=" + parent : "";
    const std::string advice = cure(catalog, migration, *link.column, false,
                                    fmt::format("--references {}{}", name, which));
    if (link.sampled == 0) {
      loose.possible.push_back(fmt::format(
          "{} is named like a link to {}, but no value of it was seen. If it is one: {}", name,
          parent, advice));
    } else {
      loose.likely.push_back(
          fmt::format("{} is named like a link to {}, which has {} of its {} sampled values: {}",
                      name, parent, link.found, link.sampled, advice));
    }
  }
  for (const schema::PolymorphicPair& pair : found.polymorphic) {
    if (!is_settled(migration, *pair.id)) {
      append(loose.likely, loose_types(catalog, migration, pair));
    }
    const ColumnName column = name_of_column(*pair.id);
    if (pair.empty && pair.complete && !is_settled(migration, *pair.id) &&
        links_on(migration, column).empty()) {
      const std::string name = shown(column.table, column.column);
      loose.possible.push_back(
          name + " is polymorphic, and has no rows. If it will refer to a changed key: " +
          cure(catalog, migration, *pair.id, true,
               migration.is_rekey() ? typed_options(pair).at(0) : "--references " + name));
    }
  }
  return loose;
}

}  // namespace idmill::db::migrate
