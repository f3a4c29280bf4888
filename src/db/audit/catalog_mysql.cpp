// Each view of information_schema is read once and alone: MariaDB joins them in quadratic time.

#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>
#include <map>

#include "db/audit/schema.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

class MysqlCatalog {
 public:
  MysqlCatalog(Connection& connection, Schema& schema)
      : connection_(connection),
        schema_(schema),
        database_(connection.query_value("SELECT DATABASE()")) {}

  void read() {
    read_tables();
    read_columns();
    read_indexes();
    read_foreign_keys();
    add_counters();
    note_hidden_tables();
  }

 private:
  bool is_mariadb() const { return connection_.engine() == Engine::mariadb; }

  /// Each row starts with the schema and the table.
  Rows view(std::string_view name, std::string_view fields, std::string_view rest = {}) {
    const std::string scope = database_.is_null() ? "NOT IN ('mysql', 'sys', 'information_schema', "
                                                    "'performance_schema')"
                                                  : "= " + connection_.quote_text(database_.text());
    return connection_.query(fmt::format(
        "SELECT TABLE_SCHEMA, TABLE_NAME, {} FROM information_schema.{} WHERE TABLE_SCHEMA {} {}",
        fields, name, scope, rest));
  }

  void read_tables() {
    for (const Row& row :
         view("TABLES", "TABLE_TYPE, ENGINE, TABLE_ROWS, AUTO_INCREMENT, TABLE_COMMENT",
              "AND TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED', 'SEQUENCE')")) {
      const Place place{row[0].text(), row[1].text()};
      if (row[2].text() == "SEQUENCE") {
        sequences_[connection_.quote_name(place.schema) + "." +
                   connection_.quote_name(place.table)] = place;
      } else if (row[3].is_null()) {
        // The server could not open it, and gives the reason as its comment.
        schema_.unread.push_back({place, row[6].text()});
      } else {
        Table& table = schema_.add_table(connection_, place.schema, place.table);
        table.clustered = row[3].text() == "InnoDB";
        table.rows = static_cast<double>(whole_of(row[4]));
        next_values_[&table] = row[5];
      }
    }
  }

  static void set_type(Column& column, const std::string& base, int digits) {
    static const std::map<std::string_view, int> bits{
        {"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}, {"bigint", 64}};
    if (bits.contains(base)) {
      hold_bits(column, bits.at(base), column.type.find("unsigned") != std::string::npos);
    } else if (base == "decimal") {
      hold_digits(column, digits);
    } else if (base == "uuid") {
      column.holds = Holds::uuid;
    } else if (base.ends_with("binary") || base.ends_with("blob")) {
      column.holds = Holds::bytes;
    } else if (base.ends_with("char") || base.ends_with("text")) {
      column.holds = Holds::text;
    }
  }

  /// MariaDB gives SQL. MySQL gives a bare value, or an expression with its quotes escaped.
  std::string default_of(const Value& value, const std::string& extra) const {
    if (value.is_null() || is_mariadb()) {
      return value.text() == "NULL" ? "" : value.text();
    }
    if (extra.find("DEFAULT_GENERATED") == std::string::npos) {
      return connection_.quote_text(value.text());
    }
    std::string expression;
    for (std::size_t i = 0; i < value.text().size(); ++i) {
      i += value.text()[i] == '\\' ? 1U : 0U;
      expression += value.text()[i];
    }
    return "(" + expression + ")";
  }

  void read_columns() {
    enum : std::size_t {
      name = 2,
      type,
      base_type,
      digits,
      length,
      collation,
      nullable,
      default_value,
      extra,
      comment,
      generated,
    };
    for (const Row& row : view("COLUMNS",
                               "COLUMN_NAME, COLUMN_TYPE, DATA_TYPE, NUMERIC_PRECISION - "
                               "NUMERIC_SCALE, CHARACTER_MAXIMUM_LENGTH, COLLATION_NAME, "
                               "IS_NULLABLE, COLUMN_DEFAULT, EXTRA, COLUMN_COMMENT, "
                               "GENERATION_EXPRESSION <> ''",
                               "ORDER BY ORDINAL_POSITION")) {
      Table* table = schema_.find(row[0].text(), row[1].text());
      if (!table) {
        continue;
      }
      Column& column = add_column(connection_, *table, row[name].text());
      column.type = row[type].text();
      set_type(column, row[base_type].text(), static_cast<int>(whole_of(row[digits])));
      column.max_length = static_cast<std::size_t>(whole_of(row[length]));
      column.collation = row[collation].text();
      column.ignores_case = detail::collation_ignores_case(column.collation);
      column.nullable = row[nullable].text() == "YES";
      column.generated = row[generated].boolean();
      column.default_value = default_of(row[default_value], row[extra].text());
      column.attributes = attributes_of(row[extra].text(), row[comment].text());
    }
  }

  std::string attributes_of(const std::string& extra, const std::string& comment) const {
    std::string attributes;
    if (extra.find("auto_increment") != std::string::npos) {
      attributes += " AUTO_INCREMENT";
    }
    if (extra.find("INVISIBLE") != std::string::npos) {
      attributes += " INVISIBLE";
    }
    return attributes + (comment.empty() ? "" : " COMMENT " + connection_.quote_text(comment));
  }

  void read_indexes() {
    enum : std::size_t { index = 2, name, place, not_unique, ordered };
    // The manual's "COLLATION" is the direction in which an index is sorted.
    const Rows rows = view(
        "STATISTICS",
        fmt::format("INDEX_NAME, COLUMN_NAME, SEQ_IN_INDEX, NON_UNIQUE, INDEX_TYPE = 'BTREE' AND "
                    "SUB_PART IS NULL AND {}",
                    is_mariadb() ? "IGNORED = 'NO'" : "IS_VISIBLE = 'YES'"));
    std::map<std::tuple<std::string, std::string, std::string>, int> widths;
    for (const Row& row : rows) {
      ++widths[{row[0].text(), row[1].text(), row[index].text()}];
    }
    for (const Row& row : rows) {
      Column* column = schema_.find(row[0].text(), row[1].text(), row[name].text());
      if (!column) {
        continue;
      }
      const bool primary = row[index].text() == "PRIMARY";
      if (primary) {
        column->primary = static_cast<std::size_t>(row[place].integer());
      }
      if (!row[not_unique].boolean()) {
        column->key = true;
        column->unique |= widths[{row[0].text(), row[1].text(), row[index].text()}] == 1;
      }
      if (row[place].integer() == 1 && row[ordered].boolean() && (primary || !column->index)) {
        column->index = Index{"t." + column->sql,
                              " FORCE INDEX (" + connection_.quote_name(row[index].text()) + ")"};
      }
    }
  }

  /// From SHOW CREATE TABLE, since MariaDB's catalog hides a key's actions from a mere reader.
  std::string definition_of(const Table& table, const std::string& key) {
    if (!definitions_.contains(&table)) {
      std::string& text = definitions_[&table];
      try_reading(schema_.unread, {table.schema, table.name}, [&] {
        text = connection_.query("SHOW CREATE TABLE " + table.sql).at(0)[1].text();
      });
    }
    const std::string& text = definitions_[&table];
    const std::string head = "\n  CONSTRAINT " + connection_.quote_name(key) + " ";
    const std::size_t at = text.find(head + "FOREIGN KEY");
    if (at == std::string::npos) {
      return {};
    }
    std::string definition;
    bool quoted = false;
    for (std::size_t i = at + head.size(); i < text.size() && (quoted || text[i] != '\n'); ++i) {
      quoted = quoted != (text[i] == '`');
      definition += text[i];
    }
    return definition.substr(0, definition.size() - (definition.ends_with(',') ? 1 : 0));
  }

  void read_foreign_keys() {
    std::map<std::pair<const Table*, std::string>, ForeignKey*> keys;
    for (const Row& row : view("KEY_COLUMN_USAGE",
                               "COLUMN_NAME, CONSTRAINT_NAME, REFERENCED_TABLE_SCHEMA, "
                               "REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME",
                               "AND REFERENCED_TABLE_NAME IS NOT NULL")) {
      Table* table = schema_.find(row[0].text(), row[1].text());
      if (!table) {
        continue;
      }
      ForeignKey*& key = keys[{table, row[3].text()}];
      if (!key) {
        key = &schema_.foreign_keys.emplace_back(
            ForeignKey{table, row[3].text(), definition_of(*table, row[3].text())});
      }
      // MariaDB 10.11.18 leaves a backtick in these names undoubled, which would end the quoting.
      for (const std::string& column : {std::string(row[2].text()), std::string(row[6].text())}) {
        if (column.find('`') != std::string::npos &&
            key->definition.find(connection_.quote_name(column)) == std::string::npos) {
          key->definition.clear();
        }
      }
      link(*key, table->find(row[2].text()),
           schema_.find(row[4].text(), row[5].text(), row[6].text()));
    }
  }

  void add_sequence(const std::string& sequence, const Place& place, const Column* column) {
    schema_.counters.push_back({
        .place = place,
        .column = column,
        .sequence = sequence,
        // What is in the server's cache counts as used, up to the first whole cache.
        .state_query = "SELECT IF(ABS(CAST(next_not_cached_value AS DECIMAL(21)) - start_value) > "
                       "cache_size * ABS(increment), next_not_cached_value - IF(increment < 0, -1, "
                       "1), start_value), start_value, IF(increment < 0, minimum_value, "
                       "maximum_value), increment >= 0, cycle_option, "
                       "IF(increment < 0, maximum_value, minimum_value) FROM " +
                       sequence,
    });
  }

  void add_counter_of(const Column& column, std::map<std::string, Place>& unused) {
    constexpr std::string_view call = "nextval(";
    const std::string& value = column.default_value;
    if (value.starts_with(call) && value.ends_with("`)")) {
      const std::string sequence = value.substr(call.size(), value.size() - call.size() - 1);
      unused.erase(sequence);
      add_sequence(sequence, column.place(), &column);
    } else if (column.attributes.starts_with(" AUTO_INCREMENT")) {
      const CounterState state{.last = whole_of(next_values_[column.table]) - 1,
                               .bound = column.most};
      schema_.counters.push_back({.place = column.place(), .column = &column, .state = state});
    }
  }

  void add_counters() {
    std::map<std::string, Place> unused = sequences_;
    for (const auto& [name, table] : schema_.tables) {
      for (const Column& column : table.columns) {
        if (column.holds == Holds::integer) {
          add_counter_of(column, unused);
        }
      }
    }
    for (const auto& [sequence, place] : unused) {
      add_sequence(sequence, place, nullptr);
    }
  }

  /// The catalog omits what the user has no privilege on. Only a user who may read every table is
  /// told that one does not exist.
  void note_hidden_tables() {
    const std::string database =
        database_.is_null() ? "idmill: no such database" : database_.text();
    try {
      connection_.query("SELECT 1 FROM " + connection_.quote_name(database) +
                        ".`idmill: no such table`");
    } catch (const DatabaseError& error) {
      if (error.number() == ER_TABLEACCESS_DENIED_ERROR ||
          error.number() == ER_DBACCESS_DENIED_ERROR) {
        schema_.unread.push_back(
            {{database_.text()},
             "tables that this user has no privilege on are hidden; GRANT SELECT ON " +
                 (database_.is_null() ? "*" : connection_.quote_name(database)) + ".* shows them"});
      }
    }
  }

  Connection& connection_;
  Schema& schema_;
  Value database_;
  std::map<const Table*, Value> next_values_;
  std::map<const Table*, std::string> definitions_;
  std::map<std::string, Place> sequences_;
};

}  // namespace

void read_mysql_catalog(Connection& connection, Schema& schema) {
  // MySQL would give day-old figures, and MariaDB turn a long IN list into a join that may scan.
  connection.execute(fmt::format("SET SESSION sql_mode = '', sql_quote_show_create = 1, {} = 0",
                                 connection.engine() == Engine::mysql
                                     ? "information_schema_stats_expiry"
                                     : "in_predicate_conversion_threshold"));
  MysqlCatalog(connection, schema).read();
}

}  // namespace idmill::db::auditing
