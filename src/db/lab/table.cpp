#include "db/lab/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "idmill/generate.hpp"
#include "storage/engines.hpp"

namespace idmill::db::lab {

std::string unique_name() {
  return "idmill_lab_" + nanoid(16, *Alphabet::make("0123456789abcdefghijklmnopqrstuvwxyz"));
}

Uuid as_uuid(const Record& record) {
  idmill::Bytes bytes{};
  std::copy_n(record.value.begin(), bytes.size(), bytes.begin());
  return Uuid(bytes);
}

Table::Table(const Key& key, Engine engine) : key_(key), engine_(engine), name_(unique_name()) {}

// Only that spelling makes the column SQLite's rowid.
std::string Table::number_type() const { return engine_ == Engine::sqlite ? "INTEGER" : "bigint"; }

Storage Table::storage() const noexcept {
  const detail::EngineFacts& facts = detail::facts_of(engine_);
  if (key_.column.type == Type::text) {
    return facts.text;
  }
  // MariaDB's UUID would reorder some of these values, and refuse others.
  return order_of(facts.native) == Order::bytes ? facts.native : facts.binary;
}

std::string Table::column_type() const {
  return has_value() ? detail::column_type(storage(), key_.column.size) : number_type();
}

std::string Table::definition() const {
  const std::string keys = key_.role == Role::public_id
                               ? fmt::format("id {} PRIMARY KEY, public_id {} NOT NULL UNIQUE",
                                             number_type(), column_type())
                               : fmt::format("id {} PRIMARY KEY", column_type());
  return fmt::format("{} ({}, payload {} NOT NULL)", name_, keys,
                     detail::column_type(detail::facts_of(engine_).text, payload.size()));
}

std::string Table::literal(const Record& record) const {
  switch (key_.column.type) {
    case Type::bytes:
      return detail::sql_literal(as_uuid(record), storage());
    case Type::text:
      return enclose(record.value, '\'');
    case Type::integer:
      break;
  }
  return std::to_string(record.number);
}

std::string Table::lookup(Records records) const {
  std::string sql = fmt::format("SELECT payload FROM {} WHERE {} IN (", name_,
                                key_.role == Role::public_id ? "public_id" : "id");
  for (const Record& record : records) {
    sql += literal(record) + ",";
  }
  sql.back() = ')';
  return sql;
}

}  // namespace idmill::db::lab
