#include "db/schema/link_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>

#include "idmill/form.hpp"

namespace idmill::db::schema {
namespace {

constexpr std::size_t link_rows_read = 5000;
constexpr std::size_t link_values_kept = 200;

/// PostgreSQL names the array of a type with an underscore before it.
bool is_array_of_ids(const Column& column) {
  return column.base_type.starts_with("_int") || column.base_type == "_uuid";
}

class ValueReader {
 public:
  ValueReader(Connection& connection, const Column& column)
      : connection_(connection), column_(column) {}

  /// Adds the values of the rows that `clauses` pick.
  void add(const std::string& clauses) {
    std::string field = "t." + column_.sql;
    if (is_array_of_ids(column_)) {
      field = "unnest(" + field + ")";
    } else if (column_.holds == Holds::text) {
      field = "substr(" + field + ", 1, 128)";
    }
    for (Row& row : connection_.query(fmt::format(
             "SELECT DISTINCT v FROM (SELECT {} AS v FROM {} t {}) s WHERE v IS NOT NULL LIMIT {}",
             field, column_.table->sql, clauses, link_values_kept))) {
      if (texts_.insert(row[0].text()).second) {
        seen_.values.push_back(std::move(row[0]));
      }
    }
  }

  void add_ends() {
    const Table& table = *column_.table;
    add(fmt::format("LIMIT {}", link_rows_read));
    if (connection_
            .query(fmt::format("SELECT 1 FROM {} LIMIT 1 OFFSET {}", table.sql, link_rows_read))
            .empty()) {
      mark_all();
      return;
    }
    const std::vector<const Column*> key = table.primary_key();
    if (!table.rowid.empty() || (!key.empty() && key[0]->ordered_by)) {
      add(fmt::format("ORDER BY t.{} DESC LIMIT {}",
                      table.rowid.empty() ? key[0]->sql : table.rowid, link_rows_read));
    }
  }

  void mark_all() { seen_.all = seen_.values.size() < link_values_kept; }
  const SeenValues& seen() const { return seen_; }

 private:
  Connection& connection_;
  const Column& column_;
  SeenValues seen_;
  std::set<std::string> texts_;
};

/// What programs write for "none".
bool stands_for_none(const Value& value) {
  return value.text().empty() || value.text() == "0" || value.text() == "-1";
}

/// Empty when the key could not hold the value.
std::string key_literal(const Connection& connection, const Column& key, const Value& value) {
  const std::string& text = value.text();
  if (key.holds == Holds::integer) {
    const bool digits =
        text.find_first_not_of("0123456789", text.starts_with('-') ? 1 : 0) == std::string::npos;
    const Whole number = whole_of(value);
    return digits && number >= key.least && number <= key.most ? fmt::format("{}", number) : "";
  }
  const std::optional<Uuid> id = id_in(value);
  if (key.holds == Holds::uuid || (key.holds == Holds::text && value.is_binary())) {
    return id ? connection.quote_text(encode(*id, Form::uuid)) : "";
  }
  if (key.holds == Holds::bytes && !value.is_binary()) {
    return id ? connection.quote_bytes(id->bytes()) : "";
  }
  if (value.is_binary()) {
    return connection.quote_bytes(value.bytes());
  }
  return text.find('\0') == std::string::npos ? connection.quote_text(text) : "";
}

}  // namespace

SeenValues sample_values(Connection& connection, const Column& column, Reading reading) {
  ValueReader reader(connection, column);
  reader.add_ends();
  if (!reader.seen().all && std::ranges::all_of(reader.seen().values, stands_for_none)) {
    const std::string filled = "WHERE t." + column.sql + " IS NOT NULL";
    if (column.ordered_by) {
      reader.add(fmt::format("{} ORDER BY t.{} DESC LIMIT {}", filled, column.sql, link_rows_read));
    } else if (reading == Reading::thorough) {
      reader.add(filled);
    }
  }
  SeenValues seen = reader.seen();
  // What did not fit was cut, rounded or set to the limit, and matches no key.
  std::erase_if(seen.values, [&](const Value& value) {
    return stands_for_none(value) || (column.most > 0 && whole_of(value) >= column.most) ||
           (value.text().size() == column.max_length && is_cut_uuid(value.text()));
  });
  return seen;
}

SeenValues distinct_values(Connection& connection, const Column& column, Reading reading) {
  ValueReader reader(connection, column);
  if (reading == Reading::thorough) {
    reader.add("");
    reader.mark_all();
  } else {
    reader.add_ends();
  }
  return reader.seen();
}

std::optional<Uuid> id_in(const Value& value) {
  if (idmill::Bytes bytes{}; value.is_binary() && value.text().size() == bytes.size()) {
    std::ranges::copy(value.text(), bytes.begin());
    return Uuid(bytes);
  }
  const auto decoded = decode(value.text());
  return decoded ? std::optional(decoded->id) : std::nullopt;
}

bool is_cut_uuid(std::string_view text) {
  constexpr std::string_view nil = "00000000-0000-0000-0000-000000000000";
  constexpr std::size_t through_version = 15;
  return text.size() >= through_version && text.size() < nil.size() &&
         decode(std::string(text).append(nil.substr(text.size())), {.form = Form::uuid});
}

bool could_refer_to(const Column& column, const Column& key) {
  if (column.holds == Holds::anything || column.holds == Holds::text) {
    return key.holds != Holds::other;
  }
  if (column.holds == Holds::uuid || column.holds == Holds::bytes || column.base_type == "_uuid") {
    return key.holds == Holds::uuid || key.holds == Holds::text || key.holds == Holds::bytes;
  }
  const bool numbers = column.most > 0 || column.base_type == "numeric" || is_array_of_ids(column);
  return numbers && (key.holds == Holds::integer || key.holds == Holds::anything);
}

std::size_t count_found(Connection& connection, const Column& key,
                        const std::vector<Value>& values) {
  std::string list;
  for (const Value& value : values) {
    if (const std::string literal = key_literal(connection, key, value); !literal.empty()) {
      list += (list.empty() ? "" : ", ") + literal;
    }
  }
  if (list.empty()) {
    return 0;
  }
  return static_cast<std::size_t>(
      connection
          .query_value(fmt::format("SELECT count(DISTINCT {0}) FROM {1} WHERE {0} IN ({2})",
                                   key.sql, key.table->sql, list))
          .integer());
}

}  // namespace idmill::db::schema
