#include "api/tables/table_fields.hpp"
#include "text/lowered.hpp"

namespace idmill::api {
namespace {

Result<char> read_separator(std::string_view text) {
  if (detail::lowered(text) == "tab" || text == "\\t") {
    return '\t';
  }
  if (text.size() != 1 || text.find_first_of("\"\r\n") != std::string_view::npos) {
    return Failure{Errc::invalid_argument, "give one ASCII character other than a quote, or tab"};
  }
  return text.front();
}

}  // namespace

tables::TableHints read_table_hints(Fields& fields) {
  return {fields.read("separator", read_separator), fields.count("header_line")};
}

}  // namespace idmill::api
