#pragma once

// Reads SHOW CREATE TABLE, for what information_schema omits or hides from a mere reader. It must
// have been printed with an empty sql_mode, and with names in backticks.

#include <string>
#include <string_view>
#include <vector>

namespace idmill::db::schema {

/// The rest of the line that starts with `head`, without its comma; empty if there is none.
std::string_view definition_after(std::string_view table, const std::string& head);

/// Where `words` first stand outside all quotes and brackets, or npos.
std::size_t find_words(std::string_view definition, std::string_view words);

/// The expression in a column's own CHECK (…), or nothing.
std::string column_check(std::string_view definition);

/// The first names in backticks.
std::vector<std::string> quoted_names(std::string_view text,
                                      std::size_t most = std::string_view::npos);

/// The names of the table's constraints.
std::vector<std::string> constraint_names(std::string_view table);

}  // namespace idmill::db::schema
