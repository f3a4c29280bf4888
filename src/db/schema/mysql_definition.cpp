#include "db/schema/mysql_definition.hpp"

namespace idmill::db::schema {

std::size_t find_words(std::string_view definition, std::string_view words) {
  char quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < definition.size(); ++i) {
    const char c = definition[i];
    if (quote != 0) {
      i += c == '\\' && quote == '\'' ? 1U : 0U;
      quote = c == quote ? '\0' : quote;
    } else if (depth == 0 && definition.substr(i).starts_with(words)) {
      return i;
    } else if (c == '`' || c == '\'') {
      quote = c;
    } else if (c == '(' || c == ')') {
      depth += c == '(' ? 1 : -1;
    }
  }
  return std::string_view::npos;
}

std::string_view definition_after(std::string_view table, const std::string& head) {
  const std::string line_start = "\n  " + head + " ";
  const std::size_t start = table.find(line_start);
  if (start == std::string_view::npos) {
    return {};
  }
  const std::string_view rest = table.substr(start + line_start.size());
  const std::string_view line = rest.substr(0, find_words(rest, "\n"));
  return line.substr(0, line.size() - (line.ends_with(',') ? 1 : 0));
}

std::string column_check(std::string_view definition) {
  constexpr std::string_view opening = " CHECK (";
  const std::size_t start = find_words(definition, opening);
  if (start == std::string_view::npos) {
    return {};
  }
  const std::string_view rest = definition.substr(start + opening.size());
  return std::string(rest.substr(0, find_words(rest, ")")));
}

std::vector<std::string> quoted_names(std::string_view text, std::size_t most) {
  std::vector<std::string> names;
  for (std::size_t at = text.find('`'); at != std::string_view::npos && names.size() < most;
       at = text.find('`', at + 1)) {
    std::string& name = names.emplace_back();
    for (++at; at < text.size(); ++at) {
      if (text.substr(at).starts_with("``")) {
        ++at;
      } else if (text[at] == '`') {
        break;
      }
      name += text[at];
    }
  }
  return names;
}

std::vector<std::string> constraint_names(std::string_view table) {
  constexpr std::string_view head = "\n  CONSTRAINT `";
  std::vector<std::string> names;
  for (std::size_t at = table.find(head); at != std::string_view::npos;
       at = table.find(head, at + 1)) {
    names.push_back(quoted_names(table.substr(at), 1).at(0));
  }
  return names;
}

}  // namespace idmill::db::schema
