#include "db/migrate/mysql/catalog.hpp"

#include <algorithm>
#include <array>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// MySQL could do so from 8.0.29 on, but the first releases had faults that damaged tables.
constexpr int first_to_move_columns_instantly = 80032;

/// Moves the tables of a copy, so that no step takes one for a child. Every pointer stays valid.
schema::Schema take_copies(schema::Schema& whole) {
  const auto is_copied = [](const auto* part) { return is_of_copy(part->table->name); };
  schema::Schema copies;
  for (auto key = whole.foreign_keys.begin(); key != whole.foreign_keys.end();) {
    if (const auto one = key++; is_copied(&*one)) {
      copies.foreign_keys.splice(copies.foreign_keys.end(), whole.foreign_keys, one);
    }
  }
  for (auto table = whole.tables.begin(); table != whole.tables.end();) {
    if (const auto one = table++; is_of_copy(one->first.name)) {
      copies.tables.insert(whole.tables.extract(one));
    } else {
      for (Column& column : one->second.columns) {
        std::erase_if(column.children, is_copied);
        std::erase_if(column.foreign_keys, is_copied);
      }
    }
  }
  return copies;
}

}  // namespace

Catalog::Catalog(Session& open)
    : LiveSchema(open.connection(), open.options(), {.definitions = true}),
      session(open),
      planned(objects_of(schema)) {
  copies = take_copies(schema);
}

TableName Catalog::table_named(const std::string& spelling) const {
  TableNames tables;
  for (const auto& entry : schema.tables) {
    tables.push_back(entry.first);
  }
  return table_among(tables, session.database(), spelling);
}

std::string Catalog::zone_named(const std::string& spelling) const {
  if (same_name(spelling, "UTC")) {
    return "UTC";
  }
  if (same_name(spelling, "SYSTEM") ||
      connection.query_value("SELECT CONVERT_TZ(NOW(), ?, '+00:00')", {spelling}).is_null()) {
    refuse(Code::bad_option, "--time-zone: the server has no zone named " + spelling +
                                 ". Give UTC or an offset such as +01:00; a name such as "
                                 "Europe/Madrid needs the tables that mysql_tzinfo_to_sql fills");
  }
  return spelling;
}

std::string Catalog::column_named(const Table& table, const std::string& spelling) const {
  const Strings parts = name_parts(spelling);
  const std::string name = parts.size() == 1 ? parts[0] : spelling;
  const auto found = std::ranges::find_if(
      table.columns, [&](const Column& column) { return same_name(column.name, name); });
  return found == table.columns.end() ? name : found->name;
}

Strings Catalog::parts_of(const std::string& spelling) const { return name_parts(spelling); }

bool Catalog::has_types_beyond(const Link& link, const Strings& types) const {
  const Bindings bindings{{"child", quote(link.table)},
                          {"old", quote(link.column)},
                          {"type_column", quote(link.type_column)},
                          {"types", join(each(types, literal), ", ")}};
  return session.read("has_other_types", bindings).at(0).at(0).boolean();
}

const Rows& Catalog::outside_keys() const {
  return outside_keys_ ? *outside_keys_
                       : outside_keys_.emplace(session.read("keys_from_elsewhere"));
}

bool Catalog::adds_instantly(const Table& table) const {
  return !has_option(table, "ROW_FORMAT=COMPRESSED") && !has_option(table, "KEY_BLOCK_SIZE=") &&
         !has_line(table, "FULLTEXT KEY") && !is_being_copied(table) &&
         !(session.is_mariadb() && indexes_virtual_column(table));
}

bool Catalog::places_columns(const Table& table) const {
  return !adds_instantly(table) ||
         (session.is_mariadb() ? !has_virtual_columns(table) : drops_instantly(table));
}

bool Catalog::drops_instantly(const Table& table) const {
  return adds_instantly(table) && connection.version().number >= first_to_move_columns_instantly;
}

TableName table_among(const TableNames& tables, const std::string& database,
                      const std::string& spelling) {
  const Strings parts = name_parts(spelling);
  if (parts.size() == 2 && !same_name(parts[0], database)) {
    refuse(Code::bad_option, spelling + " is not in the database " + shown(database) +
                                 ", and a migration stays within one");
  }
  TableName exact{database, parts.size() == 1 || parts.size() == 2 ? parts.back() : ""};
  if (contains(tables, exact)) {
    return exact;
  }
  TableNames alike;
  for (const TableName& name : tables) {
    if (same_name(name.name, exact.name)) {
      alike.push_back(name);
    }
  }
  if (alike.size() != 1) {
    refuse(Code::not_found, "there is no table " + spelling + " in " + shown(database));
  }
  return alike[0];
}

bool can_bound(const Column* column) {
  constexpr auto types = std::to_array<std::string_view>(
      {"char", "varchar", "binary", "varbinary", "uuid", "date", "datetime", "timestamp"});
  return column != nullptr && (is_plain_integer(*column) || contains(types, column->base_type));
}

bool refers_to_unique_index(const schema::ForeignKey& key) {
  return !key.in_sight() ||
         std::ranges::any_of(key.parent_columns[0]->table->indexes, [&](const Index& index) {
           return index.unique && index.columns == key.parent_columns;
         });
}

bool has_virtual_columns(const Table& table) {
  return std::ranges::any_of(table.columns, is_virtual) ||
         std::ranges::any_of(table.indexes,
                             [](const Index& index) { return contains(index.columns, nullptr); });
}

Fill sweep_of(const Migration& migration, const Table& table) {
  const Twins twins = migration.twins_in(table.table_name());
  const auto rank = [&](const Index& index) {
    if (!index.ordered || !can_bound(index.columns[0]) ||
        contains(each(twins, &Twins::value_type::second), index.columns[0]->name)) {
      return 0;
    }
    // The primary key, or what it was before `switch`; or else a link.
    return index.primary || index.name == old_key_name
               ? 2
               : static_cast<int>(twins.contains(index.columns[0]->name));
  };
  Fill sweep{.table = table.table_name(), .rows = table.rows.value_or(0)};
  const auto best = std::ranges::max_element(table.indexes, {}, rank);
  if (best == table.indexes.end() || rank(*best) == 0) {
    return sweep;
  }
  sweep.source = table.sql + " c FORCE INDEX (" + quote(best->name) + ")";
  for (const Column* column : best->columns) {
    if (!sweep.cursor.empty() && (!can_bound(column) || column->nullable)) {
      break;
    }
    sweep.cursor.push_back("c." + column->sql);
  }
  return sweep;
}

std::map<std::string, double> table_sizes(Session& session) {
  std::map<std::string, double> bytes;
  for (const Row& row : session.read("table_sizes")) {
    bytes[row[0].text()] = row[1].real();
  }
  return bytes;
}

bool is_own(std::string_view name) { return name.starts_with("idmill_"); }

}  // namespace idmill::db::migrate::mysql
