// What a copy is not known to carry over rightly.

#include <algorithm>
#include <array>
#include <map>

#include "db/migrate/mysql/copy/rows.hpp"
#include "db/migrate/mysql/copy/shadows.hpp"
#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/process_list.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/survey.hpp"
#include "db/migrate/mysql/trigger_text.hpp"

namespace idmill::db::migrate::mysql {
namespace copying {
namespace {

/// CREATE TABLE … LIKE keeps these.
constexpr auto known_options = std::to_array<std::string_view>({"ENGINE",
                                                                "AUTO_INCREMENT",
                                                                "CHARSET",
                                                                "COLLATE",
                                                                "COMMENT",
                                                                "ROW_FORMAT",
                                                                "KEY_BLOCK_SIZE",
                                                                "STATS_PERSISTENT",
                                                                "STATS_AUTO_RECALC",
                                                                "STATS_SAMPLE_PAGES",
                                                                "MIN_ROWS",
                                                                "MAX_ROWS",
                                                                "AVG_ROW_LENGTH",
                                                                "PACK_KEYS",
                                                                "CHECKSUM",
                                                                "DELAY_KEY_WRITE",
                                                                "COMPRESSION",
                                                                "ENCRYPTION",
                                                                "ENCRYPTED",
                                                                "ENCRYPTION_KEY_ID",
                                                                "PAGE_COMPRESSED",
                                                                "PAGE_COMPRESSION_LEVEL"});

/// A cautious rate for a copy that holds up the table's users.
constexpr double locked_rows_per_second = 25000;

std::string unknown_feature(const Table& table) {
  for (const char* phrase : {"PARTITION BY", "SYSTEM VERSIONING", "TABLESPACE"}) {
    if (has_option(table, phrase)) {
      return phrase;
    }
  }
  for (const char* start : {"VECTOR KEY", "PERIOD FOR", "`FTS_DOC_ID`"}) {
    if (has_line(table, start)) {
      return start;
    }
  }
  const sql::Tokens tokens = mysql_tokens(table.definition);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto is_it = [&](std::string_view option) { return tokens[i].names(option); };
    if (tokens[i].depth == 0 && tokens[i + 1] == "=" &&
        std::ranges::none_of(known_options, is_it)) {
      return "the option " + tokens[i].name();
    }
  }
  const auto vector = std::ranges::find(table.columns, "vector", &Column::base_type);
  return vector == table.columns.end() ? "" : "the VECTOR column " + shown(vector->name);
}

bool is_small(const Catalog& catalog, const Table& table) {
  const auto most =
      static_cast<std::int64_t>(catalog.options.lock_timeout.count() * locked_rows_per_second);
  return catalog.session
      .scan("SELECT 1 FROM " + table.sql + " LIMIT 1 OFFSET " + std::to_string(most))
      .empty();
}

Strings check_faults(const Table& table) {
  constexpr std::size_t longest_name = 64;
  Strings reasons;
  for (const schema::Check& check : table.checks) {
    if (is_named_after_table(check) || check.name.starts_with(check_prefix)) {
      continue;
    }
    if (check.name.size() + check_prefix.size() > longest_name) {
      reasons.push_back("has the check " + shown(check.name) + ", whose name is too long to keep");
    } else if (has_prefixed_checks(table)) {
      reasons.push_back("has the new check " + shown(check.name) +
                        ": drop it until the others have their names again");
    }
  }
  return reasons;
}

/// RENAME TABLE puts the table's new name into a constraint's that begins as a generated one does.
Strings overlong_names(const Session& session, const Table& table) {
  constexpr std::size_t longest_name = 64;
  const std::size_t stem = shadow_of(table.table_name()).name.size();
  Strings names = each(table.foreign_keys, &schema::ForeignKey::name);
  append(names, session.is_mariadb() ? Strings() : each(table.checks, &schema::Check::name));
  Strings reasons;
  for (const std::string& name : names) {
    if ((name.starts_with(table.name + "_ibfk_") || name.starts_with(table.name + "_chk_")) &&
        stem + name.size() - table.name.size() > longest_name) {
      reasons.push_back("has the constraint " + shown(name) +
                        ", whose name would grow too long when the table is renamed: shorten it");
    }
  }
  return reasons;
}

bool reads_local_time(const Table& table, const std::string& definition) {
  const sql::Tokens tokens = mysql_tokens(definition);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Column* column =
        tokens[i].kind == sql::Token::Kind::quoted_name ? table.find(tokens[i].name()) : nullptr;
    if (tokens[i].is("from_unixtime") ||
        (column != nullptr && column->base_type == "timestamp" && !tokens[i + 1].is("is"))) {
      return true;
    }
  }
  return false;
}

/// A copy is written in UTC, and the server computes its generated values and index entries anew.
Strings zone_faults(Session& session, const Table& table) {
  Strings parts;
  for (const Column& column : table.columns) {
    const auto uses_it = [&](const Index& index) { return contains(index.uses, &column); };
    if (column.generated && (!is_virtual(column) || std::ranges::any_of(table.indexes, uses_it)) &&
        reads_local_time(table, definition_of(column))) {
      parts.push_back(shown(column.name));
    }
  }
  for (const Index& index : table.indexes) {
    if (contains(index.columns, nullptr) && reads_local_time(table, shape_of(index))) {
      parts.push_back("the index " + shown(index.name));
    }
  }
  if (parts.empty() || session.read("zone_is_utc").at(0).at(0).boolean()) {
    return {};
  }
  return {
      "computes " + join(parts, ", ") +
      " in the server's time zone, and a copy, which is written in UTC, would get other values"};
}

/// A trigger runs as its definer, who must be able to read the view and to fire it on the shadow.
Strings trigger_faults(Session& session, const Table& table) {
  Strings reasons;
  for (const schema::Trigger& trigger : table.triggers) {
    if (is_of_copy(trigger.name)) {
      continue;
    }
    if (!carries_triggers(session)) {
      reasons.push_back("has the trigger " + shown(trigger.name) +
                        ", which MySQL 9 cannot carry over to a copy");
    } else if (!read_trigger(session, trigger)) {
      reasons.push_back("has the trigger " + shown(trigger.name) +
                        ", which cannot be made again exactly: make it anew in a utf8mb4 session");
    }
  }
  const std::string self = session.connection().query_value("SELECT CURRENT_USER()").text();
  for (const Row& row :
       session.read("trigger_definers", catalog_bindings(table.table_name(), ""))) {
    if (row[1].text() == self || is_of_copy(row[0].text())) {
      continue;
    }
    const Strings granted = privileges_of(session, row[1].text());
    const std::string title = "has the trigger " + shown(row[0].text()) + " of " + row[1].text();
    if (!has_on_server(session, {"SUPER", "SET USER", "SET_USER_ID", "SET_ANY_DEFINER"})) {
      reasons.push_back(title + ", which this user may not make again: migrate as its definer");
    } else if (!contains(granted, "SELECT") || !contains(granted, "TRIGGER")) {
      reasons.push_back(title + ", who is not seen to have SELECT and TRIGGER on the database");
    }
  }
  return reasons;
}

std::string outside_child(const TableName& child) {
  return "is referred to by " + shown(child) + " from another database";
}

/// The first word of the column's type, once the tables have their shapes.
std::string base_type_in(const Shapes& shapes, const Column& column) {
  const auto shape = std::ranges::find(shapes, column.table->table_name(), &Shape::table);
  if (shape == shapes.end()) {
    return column.base_type;
  }
  if (const auto type = shape->types.find(column.name); type != shape->types.end()) {
    return type->second.substr(0, type->second.find_first_of("( "));
  }
  return contains(shape->dropped, column.name) ? "dropped" : column.base_type;
}

std::string key_fault(const Catalog& catalog, const Shapes& shapes, const schema::ForeignKey& key) {
  if (!key.in_sight() || key.definition.empty()) {
    return "refers to " + shown(key.parent) + ", and cannot be read in full from this database";
  }
  if (catalog.session.setting("restrict_fk_on_non_standard_key") == "ON" &&
      !refers_to_unique_index(key)) {
    return "refers to columns that are not unique, so this server would refuse its copy";
  }
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    const Column& child = *key.columns[i];
    const Column& parent = *key.parent_columns[i];
    const std::string child_type = base_type_in(shapes, child);
    const std::string parent_type = base_type_in(shapes, parent);
    if (child_type == "dropped" ||
        (child_type != parent_type && child.base_type == parent.base_type)) {
      return fill(
          "would tie {child} ({child_type}) to {parent} ({parent_type}), and InnoDB needs "
          "one type: migrate both",
          {{"child", shown(key.table->table_name(), child.name)},
           {"child_type", child_type},
           {"parent", shown(key.parent, parent.name)},
           {"parent_type", parent_type}});
    }
  }
  return {};
}

/// The exchange would leave such a child's foreign key on the old table.
Strings children_elsewhere(Session& session, const TableNames& tables) {
  const Bindings paths{{"child", statement("decoded_path", {{"path", "FOR_NAME"}})},
                       {"parent", statement("decoded_path", {{"path", "REF_NAME"}})}};
  const std::string here = session.database() + "/";
  Strings reasons;
  for (const Row& row :
       session.read(session.is_mariadb() ? "mariadb_links" : "mysql_links", paths)) {
    const std::string& child = row[0].text();
    for (const TableName& table : tables) {
      if (row[1].text() == here + table.name && !child.starts_with(here)) {
        const std::size_t slash = child.find('/');
        reasons.push_back(shown(table) + " " +
                          outside_child({child.substr(0, slash), child.substr(slash + 1)}));
      }
    }
  }
  return reasons;
}

}  // namespace
}  // namespace copying

Strings obstacles_in_table(const Catalog& catalog, const Shape& shape) {
  const Table& table = catalog.table(shape.table);
  Strings reasons = copying::trigger_faults(catalog.session, table);
  if (table.storage_engine != "InnoDB") {
    reasons.push_back("is a " + table.storage_engine + " table, and only InnoDB's change online");
  } else if (const std::string feature = copying::unknown_feature(table); !feature.empty()) {
    reasons.push_back("has " + feature + ", which a copy is not known to keep in step");
  } else if (!copying::row_key(table, shape) && !copying::is_small(catalog, table)) {
    reasons.emplace_back(
        "has no primary or unique key by which to copy it in batches, and is too large to copy "
        "within --lock-timeout: give it one");
  }
  append(reasons, catalog.session.is_mariadb() ? Strings() : copying::check_faults(table));
  append(reasons, copying::overlong_names(catalog.session, table));
  append(reasons, copying::zone_faults(catalog.session, table));
  for (const Row& row : catalog.outside_keys()) {
    if (row[0].text() == table.name) {
      add_once(reasons, copying::outside_child({row[1].text(), row[2].text()}));
    }
  }
  return each(reasons,
              [&](const std::string& reason) { return shown(shape.table) + " " + reason; });
}

Strings obstacles_to_copy(const Catalog& catalog, const Shapes& shapes) {
  if (shapes.empty()) {
    return {};
  }
  Session& session = catalog.session;
  Strings reasons;
  for (const Shape& shape : shapes) {
    append(reasons, obstacles_in_table(catalog, shape));
  }
  const TableNames tables = copying::tables_of(shapes);
  for (const schema::ForeignKey& key : catalog.schema.foreign_keys) {
    const bool involved = contains(tables, key.table->table_name()) || contains(tables, key.parent);
    if (const std::string fault = involved ? copying::key_fault(catalog, shapes, key) : "";
        !fault.empty()) {
      reasons.push_back("the foreign key " + shown(key.name) + " " + fault);
    }
  }
  append(reasons, lacking_to_copy(session));
  if (!has_on_server(session, {"PROCESS"})) {
    return reasons;
  }
  for (const std::string& reason : copying::children_elsewhere(session, tables)) {
    add_once(reasons, reason);
  }
  if (std::ranges::any_of(process_list(session.connection()), &Process::is_replicating)) {
    reasons.emplace_back(
        "this server is a replica, and a replicated row fires no trigger, so a copy would miss "
        "it: migrate the source or, if nothing is written there, STOP REPLICA meanwhile");
  }
  return reasons;
}

Strings lacking_to_copy(Session& session) {
  Strings reasons = lacking_on_database(session, copy_privileges());
  append(reasons, lacking_in_triggers(session));
  if (!has_on_server(session, {"PROCESS"})) {
    reasons.emplace_back(
        "this user lacks PROCESS on *.*, which a copy needs to wait for the snapshots that are "
        "older than it");
  }
  return reasons;
}

bool carries_triggers(Session& session) {
  constexpr int mysql_9 = 90000;
  return session.is_mariadb() || session.connection().version().number < mysql_9;
}

Strings copy_privileges() { return {"CREATE VIEW", "LOCK TABLES"}; }

}  // namespace idmill::db::migrate::mysql
