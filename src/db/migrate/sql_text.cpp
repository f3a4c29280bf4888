#include "db/migrate/sql_text.hpp"

#include <algorithm>
#include <stdexcept>

#include "db/connection.hpp"
#include "embedded/migrate_catalog_sql.hpp"
#include "embedded/migrate_refusals_sql.hpp"
#include "embedded/migrate_rows_sql.hpp"
#include "embedded/migrate_triggers_sql.hpp"

namespace idmill::db::migrate {
namespace {

/// A statement's text, without the comment that introduces it.
std::string_view find_statement(std::string_view name) {
  const std::string heading = "\n-- name: " + std::string(name) + "\n";
  for (std::string_view text : {embedded::migrate_catalog_sql, embedded::migrate_refusals_sql,
                                embedded::migrate_rows_sql, embedded::migrate_triggers_sql}) {
    const std::size_t start = text.find(heading);
    if (start == std::string_view::npos) {
      continue;
    }
    text.remove_prefix(start + heading.size());
    text = text.substr(0, text.find("\n-- name: "));
    while (text.starts_with("--")) {
      text.remove_prefix(text.find('\n') + 1);
    }
    return text.substr(0, text.find_last_not_of('\n') + 1);
  }
  throw std::logic_error("no SQL is named " + std::string(name));
}

}  // namespace

std::string quote(std::string_view name) { return enclose(name, '"'); }

// Every session sets standard_conforming_strings, but a function's body is parsed in the sessions
// of the application. The E form means the same in all of them.
std::string literal(std::string_view text) {
  if (text.find('\\') == std::string_view::npos) {
    return enclose(text, '\'');
  }
  const std::string doubled = enclose(text, '\\');
  return "E" + enclose(doubled.substr(1, doubled.size() - 2), '\'');
}

std::string literals(const Strings& texts) {
  Strings list;
  std::ranges::transform(texts, std::back_inserter(list), literal);
  return list.empty() ? "''" : join(list, ", ");
}

std::string shown(std::string_view name) {
  const bool plain =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string_view::npos &&
      name.find_first_of("0123456789") != 0;
  return plain ? std::string(name) : quote(name);
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    text.append(&part == parts.data() ? "" : separator).append(part);
  }
  return text;
}

void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

std::string fill(std::string_view text, const Words& words) {
  std::string done;
  std::string rest(text);
  for (std::size_t open = rest.find('{'); open != std::string::npos; open = rest.find('{')) {
    const std::size_t close = rest.find('}', open);
    const std::string name = rest.substr(open + 1, close - open - 1);
    done.append(rest, 0, open);
    rest.erase(0, close + 1);
    if (const auto word = words.find(name); word != words.end()) {
      done += word->second;
    } else {
      rest.insert(0, find_statement(name));
    }
  }
  return done + rest;
}

std::string statement(std::string_view name, const Words& words) {
  return fill(find_statement(name), words);
}

Words operator+(Words words, const Words& more) {
  for (const auto& [name, value] : more) {
    words[name] = value;
  }
  return words;
}

}  // namespace idmill::db::migrate
