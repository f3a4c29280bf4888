#include "db/migrate/postgresql/catalog.hpp"

#include <algorithm>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

Strings names_of(const std::vector<const Column*>& columns) {
  return each(columns, [](const Column* column) { return column ? column->name : ""; });
}

}  // namespace

Catalog::Catalog(Session& open) : session(open), schema(schema::read_schema(open.connection())) {}

Catalog::Catalog(Session& open, const TableNames& tables)
    : session(open),
      schema(schema::read_schema(open.connection(), {.tables = tables, .definitions = true})) {}

const Table& Catalog::table(const TableName& name) const {
  const Table* found = schema.find(name);
  if (!found) {
    refuse(Code::not_found, "there is no table " + shown(name));
  }
  return *found;
}

const Column& Catalog::column(const TableName& name, const std::string& column_name) const {
  const Column* found = table(name).find(column_name);
  if (!found) {
    refuse(Code::not_found, "there is no column " + shown(name, column_name));
  }
  return *found;
}

TableNames Catalog::leaves(const TableName& name) const {
  TableNames list;
  for (const Table* part : table(name).tree()) {
    if (!part->partitioned) {
      list.push_back(part->table_name());
    }
  }
  return list;
}

TableNames Catalog::key_holders(const TableName& name) const {
  return table(name).partitioned ? leaves(name) : TableNames{name};
}

TableNames Catalog::trigger_holders(const TableName& name) const {
  return table(name).partitioned ? TableNames{name} : leaves(name);
}

TableName Catalog::root(const TableName& name) const {
  const Table* top = schema.find(name);
  while (top && !top->above.empty()) {
    top = top->above[0];
  }
  return top ? top->table_name() : name;
}

double Catalog::estimated_rows(const TableName& name) const {
  double rows = 0;
  for (const TableName& leaf : leaves(name)) {
    rows += table(leaf).rows.value_or(0);
  }
  return rows;
}

std::vector<SavedKey> Catalog::keys(const State& state) const {
  std::vector<SavedKey> all;
  std::vector<SavedKey> unfinished = state.unfinished_keys;
  for (const schema::ForeignKey& key : schema.foreign_keys) {
    // Until it is finished, a partitioned table's key is on the partitions alone.
    const auto is_it = [&](const SavedKey& other) {
      const TableName on = key.table->table_name();
      return other.name == key.name &&
             (other.table == on || contains(key_holders(other.table), on));
    };
    if (const auto found = std::ranges::find_if(unfinished, is_it); found != unfinished.end()) {
      all.push_back(*found);
      unfinished.erase(found);
    } else if (std::ranges::none_of(state.unfinished_keys, is_it)) {
      all.push_back(saved(key));
    }
  }
  append(all, unfinished);
  return all;
}

std::string Catalog::owner(const State& state) const {
  Strings owners;
  for (const TableName& name : state.tables()) {
    if (const Table* found = schema.find(name)) {
      add_once(owners, found->owner);
    }
  }
  if (owners.size() == 1) {
    return owners[0];
  }
  const std::string record = state.chosen.empty() ? "" : quote(state_table(state.chosen[0]));
  return session.read_list("common_owner", {record}, {{"owners", literals(owners)}}).at(0);
}

SavedKey saved(const schema::ForeignKey& key) {
  return {.table = key.table->table_name(),
          .columns = names_of(key.columns),
          .parent = key.parent,
          .parent_columns = names_of(key.parent_columns),
          .name = key.name,
          .definition = key.definition,
          .valid = key.valid,
          .comment = key.comment};
}

TableName table_in(const Row& row) { return {row[0].text(), row[1].text()}; }

TableName find_table(Session& session, const std::string& spelling) {
  Rows rows;
  try {
    rows = session.scan(statement("find_table"), {spelling});
  } catch (const DatabaseError& error) {
    // PostgreSQL 15 fails on a malformed name, where later releases find nothing.
    if (error.sqlstate() != "42602" && error.sqlstate() != "42601") {
      throw;
    }
  }
  if (rows.empty()) {
    refuse(Code::not_found,
           "there is no table " + spelling +
               "; spell it as SQL does, such as sales.orders or '\"Order Lines\"'");
  }
  return table_in(rows[0]);
}

Strings name_parts(Session& session, const std::string& spelling) {
  try {
    return session.read_list("name_parts", {spelling});
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "22023") {
      throw;
    }
    return {};
  }
}

std::string column_name(Session& session, const Table& table, const std::string& spelling) {
  const Strings parts = name_parts(session, spelling);
  const bool as_sql =
      parts.size() == 1 && (table.find(parts[0]) != nullptr || table.find(spelling) == nullptr);
  return as_sql ? parts[0] : spelling;
}

ColumnName find_column(const Catalog& catalog, const std::string& option,
                       const std::string& spelling) {
  Strings parts = name_parts(catalog.session, spelling);
  if (parts.size() < 2) {
    refuse(Code::bad_option, option + " takes TABLE.COLUMN, not " + spelling);
  }
  const std::string column = parts.back();
  parts.pop_back();
  const Strings spelled = each(parts, [](const std::string& part) { return shown(part); });
  const TableName table = catalog.root(find_table(catalog.session, join(spelled, ".")));
  return {table, catalog.column(table, column).name};
}

std::string zone_name(Session& session, const std::string& spelling) {
  const Value name = session.read_value("time_zone", {spelling});
  if (name.is_null()) {
    refuse(Code::bad_option, "--time-zone: the server has no zone named " + spelling +
                                 "; give a name such as UTC or Europe/Madrid");
  }
  return name.text();
}

}  // namespace idmill::db::migrate::postgresql
