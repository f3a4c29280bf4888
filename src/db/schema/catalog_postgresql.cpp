#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "db/schema/catalog.hpp"
#include "db/schema/postgresql_array.hpp"
#include "embedded/schema_checks_sql.hpp"
#include "embedded/schema_columns_sql.hpp"
#include "embedded/schema_foreign_keys_sql.hpp"
#include "embedded/schema_indexes_sql.hpp"
#include "embedded/schema_sequences_sql.hpp"
#include "embedded/schema_tables_sql.hpp"
#include "embedded/schema_triggers_sql.hpp"
#include "storage/engines.hpp"

namespace idmill::db::schema {
namespace {

/// A type modifier is a length, or a precision and a scale, plus this.
constexpr std::int64_t modifier_offset = 4;

void set_postgresql_type(Column& column, std::int64_t modifier) {
  static const std::map<std::string_view, int> bits{{"int2", 16}, {"int4", 32}, {"int8", 64}};
  const std::string& base = column.base_type;
  const std::int64_t size = modifier - modifier_offset;
  if (bits.contains(base)) {
    hold_bits(column, bits.at(base));
  } else if (base == "numeric" && size > 0) {
    hold_digits(column, static_cast<int>((size >> 16) - (size & 0x7ff)));
  } else if (base == "float4" || base == "float8") {
    hold_approximately(column, base == "float4" ? 24 : 53);
  } else if (base == "uuid" || base == "bytea") {
    column.holds = base == "uuid" ? Holds::uuid : Holds::bytes;
  } else if (base == "text" || base == "varchar" || base == "bpchar" || base == "citext") {
    column.holds = Holds::text;
    column.max_length = size > 0 ? static_cast<std::size_t>(size) : 0;
  }
}

/// The catalog codes a choice as a letter. `letters` has them in the order of the enumeration.
template <class Choice>
Choice choice_coded(const Value& code, std::string_view letters) {
  const std::size_t place = letters.find(code.text());
  return static_cast<Choice>(place == std::string_view::npos ? 0 : place);
}

Timing constraint_timing(const Value& deferrable, const Value& deferred) {
  if (deferred.boolean()) {
    return Timing::deferred;
  }
  return deferrable.boolean() ? Timing::deferrable : Timing::immediate;
}

std::string validated_form(std::string definition) {
  constexpr std::string_view mark = " NOT VALID";
  if (definition.ends_with(mark)) {
    definition.resize(definition.size() - mark.size());
  }
  return definition;
}

std::vector<std::int64_t> numbers_listed(const Value& list) {
  std::vector<std::int64_t> numbers;
  std::istringstream words(list.text());
  for (std::int64_t number = 0; words >> number;) {
    numbers.push_back(number);
  }
  return numbers;
}

/// Each row of its queries starts with a table's id.
class PostgresqlCatalog {
 public:
  PostgresqlCatalog(Connection& connection, Catalog& catalog)
      : connection_(connection), catalog_(catalog) {}

  void read(const Scope& scope) {
    read_tables(scope);
    for (const Row& row : connection_.query(embedded::schema_columns_sql, {ids_})) {
      add_column(row);
    }
    for (const Row& row : connection_.query(embedded::schema_indexes_sql,
                                            {ids_, std::int64_t{scope.definitions ? 1 : 0}})) {
      add_index(row);
    }
    for (const Row& row : connection_.query(embedded::schema_foreign_keys_sql, {ids_})) {
      add_foreign_key(row);
    }
    for (const Row& row : connection_.query(embedded::schema_sequences_sql,
                                            {ids_, std::int64_t{scope.tables.empty() ? 1 : 0}})) {
      add_sequence(row);
    }
    if (scope.definitions) {
      read_checks();
      read_triggers();
    }
  }

 private:
  Table& table_of(const Row& row) { return *tables_.at(row[0].integer()); }

  const Column* column_numbered(std::int64_t table, std::int64_t number) const {
    const auto found = columns_.find({table, number});
    return found == columns_.end() ? nullptr : found->second;
  }

  /// An expression, or a column out of sight, is null.
  std::vector<const Column*> columns_listed(const Value& table, const Value& list) const {
    std::vector<const Column*> columns;
    for (const std::int64_t number : numbers_listed(list)) {
      columns.push_back(column_numbered(table.integer(), number));
    }
    return columns;
  }

  std::vector<const Column*> distinct_columns_listed(const Value& table, const Value& list) const {
    std::vector<const Column*> columns;
    for (const Column* column : columns_listed(table, list)) {
      if (column && std::ranges::count(columns, column) == 0) {
        columns.push_back(column);
      }
    }
    return columns;
  }

  void read_tables(const Scope& scope) {
    enum : std::size_t {
      id,
      schema,
      name,
      kind,
      is_partition,
      owner,
      estimate,
      comment,
      row_security,
      forced,
      replica_identity,
      from_extension,
      above,
    };
    const std::string schemas = postgresql_array(scope.tables, &TableName::schema);
    const std::string names = postgresql_array(scope.tables, &TableName::name);
    const Rows rows = connection_.query(embedded::schema_tables_sql, {schemas, names});
    for (const Row& row : rows) {
      Table& table = catalog_.add_table({row[schema].text(), row[name].text()});
      tables_[row[id].integer()] = &table;
      table.partitioned = row[kind].text() == "p";
      table.foreign = row[kind].text() == "f";
      table.is_partition = row[is_partition].boolean();
      table.owner = row[owner].text();
      if (!row[estimate].is_null()) {
        table.rows = row[estimate].real();
      }
      table.comment = row[comment].text();
      table.row_security = row[row_security].boolean();
      table.forced_row_security = row[forced].boolean();
      table.replica_identity = choice_coded<ReplicaIdentity>(row[replica_identity], "difn");
      table.from_extension = row[from_extension].boolean();
    }
    for (const Row& row : rows) {
      for (const std::int64_t parent : numbers_listed(row[above])) {
        if (tables_.contains(parent)) {
          table_of(row).above.push_back(tables_[parent]);
          tables_[parent]->below.push_back(&table_of(row));
        }
      }
    }
    ids_ = postgresql_array(rows, [](const Row& row) { return row[id].text(); });
  }

  void add_column(const Row& row) {
    enum : std::size_t {
      number = 1,
      name,
      type,
      base_type,
      modifier,
      collation,
      lax_locale,
      not_null,
      default_value,
      generated,
      identity,
      partition_key,
      inherited,
      comment,
    };
    Column& column = catalog_.add_column(table_of(row), row[name].text());
    columns_[{row[0].integer(), row[number].integer()}] = &column;
    column.type = row[type].text();
    column.base_type = row[base_type].text();
    set_postgresql_type(column, row[modifier].integer());
    column.collation = row[collation].text();
    column.ignores_case =
        column.base_type == "citext" || detail::collation_ignores_case(row[lax_locale].text());
    column.nullable = !row[not_null].boolean();
    column.default_value = row[default_value].text();
    column.generated = row[generated].boolean();
    column.identity = choice_coded<Identity>(row[identity], " da");
    column.partition_key = row[partition_key].boolean();
    column.inherited = row[inherited].boolean();
    column.comment = row[comment].text();
  }

  void add_index(const Row& row) {
    table_of(row).indexes.push_back({
        .table = &table_of(row),
        .name = row[1].text(),
        .columns = columns_listed(row[0], row[2]),
        .uses = distinct_columns_listed(row[0], row[3]),
        .unique = row[4].boolean(),
        .primary = row[5].boolean(),
        .exclusion = row[6].boolean(),
        .partial = row[7].boolean(),
        .valid = row[8].boolean(),
        .ordered = row[9].boolean(),
        .comment = row[10].text(),
        .definition = row[11].text(),
        .constraint = row[12].text(),
        .constraint_comment = row[13].text(),
        .timing = constraint_timing(row[14], row[15]),
        .tablespace = row[16].text(),
        .attached = row[17].boolean(),
        .replica_identity = row[18].boolean(),
        .clustered = row[19].boolean(),
    });
  }

  void add_foreign_key(const Row& row) {
    constexpr std::string_view actions = "arcnd";
    catalog_.schema().foreign_keys.push_back({
        .table = &table_of(row),
        .name = row[1].text(),
        .parent = {row[3].text(), row[4].text()},
        .columns = columns_listed(row[0], row[5]),
        .parent_columns = columns_listed(row[2], row[6]),
        .definition = validated_form(row[7].text()),
        .on_update = choice_coded<Action>(row[8], actions),
        .on_delete = choice_coded<Action>(row[9], actions),
        .timing = constraint_timing(row[10], row[11]),
        .valid = row[12].boolean(),
        .comment = row[13].text(),
    });
  }

  void add_sequence(const Row& row) {
    const Column* column =
        row[2].is_null() ? nullptr : column_numbered(row[2].integer(), row[3].integer());
    catalog_.schema().counters.push_back({
        .place = column ? column->place() : Place{row[0].text(), row[1].text()},
        .column = column && column->most > 0 ? column : nullptr,
        .sequence =
            connection_.quote_name(row[0].text()) + "." + connection_.quote_name(row[1].text()),
        .state_query = row[4].text(),
    });
  }

  void read_checks() {
    for (const Row& row : connection_.query(embedded::schema_checks_sql, {ids_})) {
      table_of(row).checks.push_back({
          .table = &table_of(row),
          .name = row[1].text(),
          .definition = validated_form(row[2].text()),
          .uses = distinct_columns_listed(row[0], row[3]),
          .valid = row[4].boolean(),
          .inherited = row[5].boolean(),
          .comment = row[6].text(),
      });
    }
  }

  void read_triggers() {
    for (const Row& row : connection_.query(embedded::schema_triggers_sql, {ids_})) {
      table_of(row).triggers.push_back({
          .table = &table_of(row),
          .name = row[1].text(),
          .definition = row[2].text(),
          .before = row[3].boolean(),
          .each_row = row[4].boolean(),
          .on_insert = row[5].boolean(),
          .on_update = row[6].boolean(),
          .on_delete = row[7].boolean(),
          .update_of = distinct_columns_listed(row[0], row[8]),
          .function = {row[9].text(), row[10].text()},
          .firing = choice_coded<Firing>(row[11], "ODAR"),
          .inherited = row[12].boolean(),
          .comment = row[13].text(),
      });
    }
  }

  Connection& connection_;
  Catalog& catalog_;
  /// Those of the tables in scope, as an array.
  std::string ids_;
  std::map<std::int64_t, Table*> tables_;
  std::map<std::pair<std::int64_t, std::int64_t>, const Column*> columns_;
};

}  // namespace

void read_postgresql_catalog(Connection& connection, const Scope& scope, Catalog& catalog) {
  PostgresqlCatalog(connection, catalog).read(scope);
}

}  // namespace idmill::db::schema
