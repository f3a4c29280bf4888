#include "db/audit/collations.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace idmill::db::auditing {
namespace {

/// Pairs show a moved letter, a contraction such as Czech "ch", and numeric order.
Rows sorted_pairs(Connection& connection, const Column& column, std::string_view symbols) {
  std::string list;
  for (const char symbol : symbols) {
    list += fmt::format("{}SELECT '{}' AS s", list.empty() ? "" : " UNION ALL ", symbol);
  }
  const std::string pair = connection.engine() == Engine::postgresql
                               ? "(a.s || b.s) COLLATE " + column.collation
                               : fmt::format("CONVERT(CONCAT(a.s, b.s) USING {}) COLLATE {}",
                                             connection.quote_name(character_set_of(column)),
                                             connection.quote_name(column.collation));
  return connection.query(fmt::format("SELECT {0} FROM ({1}) a, ({1}) b ORDER BY 1", pair, list));
}

}  // namespace

const CollationProbe::Misorder& CollationProbe::misorder(const Column& column,
                                                         const std::string& symbols) {
  const std::pair key{column.collation, symbols};
  if (const auto found = known_.find(key); found != known_.end()) {
    return found->second;
  }
  Misorder misorder;
  // SQLite's own collations all keep the order.
  if (column.holds == Holds::text && !symbols.empty()) {
    Rows rows;
    database_.attempt(column.place(),
                      [&] { rows = sorted_pairs(database_.connection(), column, symbols); });
    const auto text_of = [](const Row& row) { return row[0].text(); };
    if (const auto first = std::ranges::adjacent_find(rows, std::greater(), text_of);
        first != rows.end()) {
      misorder = {text_of(first[0]), text_of(first[1])};
    }
  }
  return known_[key] = misorder;
}

std::string character_set_of(const Column& column) {
  return column.collation.substr(0, column.collation.find('_'));
}

}  // namespace idmill::db::auditing
