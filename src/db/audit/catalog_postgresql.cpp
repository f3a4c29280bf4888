#include <map>

#include "db/audit/schema.hpp"
#include "embedded/audit_columns_sql.hpp"
#include "embedded/audit_foreign_keys_sql.hpp"
#include "embedded/audit_sequences_sql.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

/// A type modifier is a length, or a precision and a scale, plus this.
constexpr std::int64_t modifier_offset = 4;

void set_postgresql_type(Column& column, const std::string& base, std::int64_t modifier) {
  static const std::map<std::string_view, int> bits{{"int2", 16}, {"int4", 32}, {"int8", 64}};
  const std::int64_t size = modifier - modifier_offset;
  if (bits.contains(base)) {
    hold_bits(column, bits.at(base));
  } else if (base == "numeric" && size > 0) {
    hold_digits(column, static_cast<int>((size >> 16) - (size & 0x7ff)));
  } else if (base == "uuid" || base == "bytea") {
    column.holds = base == "uuid" ? Holds::uuid : Holds::bytes;
  } else if (base == "text" || base == "varchar" || base == "bpchar" || base == "citext") {
    column.holds = Holds::text;
    column.max_length = size > 0 ? static_cast<std::size_t>(size) : 0;
  }
}

void add_postgresql_column(const Connection& connection, Schema& schema, const Row& row) {
  enum : std::size_t {
    schema_name,
    table_name,
    partitioned,
    has_foreign_partition,
    name,
    type,
    base_type,
    modifier,
    collation,
    lax_locale,
    not_null,
    default_value,
    key,
    primary,
    unique,
    indexed,
    generated,
    partition_key,
  };
  Table& table = schema.add_table(connection, row[schema_name].text(), row[table_name].text());
  table.partitioned = row[partitioned].boolean();
  if (row[has_foreign_partition].boolean()) {
    table.obstacle = "it has a foreign partition, which a sample would read in full";
  }
  Column& column = add_column(connection, table, row[name].text());
  column.type = row[type].text();
  set_postgresql_type(column, row[base_type].text(), row[modifier].integer());
  column.collation = row[collation].text();
  column.ignores_case = detail::collation_ignores_case(row[lax_locale].text());
  if (row[base_type].text() == "citext") {
    column.type = "citext";
    column.ignores_case = true;
  }
  column.nullable = !row[not_null].boolean();
  column.default_value = row[default_value].text();
  column.generated = row[generated].boolean();
  column.type_is_fixed = row[partition_key].boolean();
  column.key = row[key].boolean();
  column.primary = static_cast<std::size_t>(row[primary].integer());
  column.unique = row[unique].boolean();
  if (row[indexed].boolean()) {
    column.index = Index{"t." + column.sql};
  }
}

void read_postgresql_foreign_keys(Connection& connection, Schema& schema) {
  std::string previous;
  for (const Row& row : connection.query(embedded::audit_foreign_keys_sql)) {
    const Table* table = schema.find(row[3].text(), row[4].text());
    if (!table) {
      continue;
    }
    if (std::exchange(previous, row[0].text()) != row[0].text()) {
      schema.foreign_keys.push_back({table, row[1].text(), row[2].text()});
    }
    link(schema.foreign_keys.back(), schema.find(row[3].text(), row[4].text(), row[5].text()),
         schema.find(row[6].text(), row[7].text(), row[8].text()));
  }
}

void read_postgresql_sequences(Connection& connection, Schema& schema) {
  for (const Row& row : connection.query(embedded::audit_sequences_sql)) {
    const Column* column = schema.find(row[2].text(), row[3].text(), row[4].text());
    schema.counters.push_back({
        .place = column ? column->place() : Place{row[0].text(), row[1].text()},
        .column = column && column->holds == Holds::integer ? column : nullptr,
        .sequence =
            connection.quote_name(row[0].text()) + "." + connection.quote_name(row[1].text()),
        .state_query = row[5].text(),
    });
  }
}

}  // namespace

void read_postgresql_catalog(Connection& connection, Schema& schema) {
  for (const Row& row : connection.query(embedded::audit_columns_sql)) {
    add_postgresql_column(connection, schema, row);
  }
  read_postgresql_foreign_keys(connection, schema);
  read_postgresql_sequences(connection, schema);
}

}  // namespace idmill::db::auditing
