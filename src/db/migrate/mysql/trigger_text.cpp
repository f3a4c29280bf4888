#include "db/migrate/mysql/trigger_text.hpp"

#include <algorithm>

#include "db/migrate/mysql/sql.hpp"
#include "db/schema/mysql_definition.hpp"

namespace idmill::db::migrate::mysql {

std::string TriggerText::head_for(const std::string& name, const std::string& table) const {
  return "CREATE DEFINER=" + definer + " TRIGGER " + quote(name) + " " + event + " ON " +
         quote(table) + " FOR EACH ROW";
}

std::string TriggerText::preceding(const std::string& other, const std::string& new_body) const {
  return head + " PRECEDES " + quote(other) + (gap.empty() ? " " : gap) + new_body;
}

std::size_t end_of_definer(const sql::Tokens& tokens) { return tokens[4] == "@" ? 5 : 3; }

std::optional<TriggerText> parse_trigger(const std::string& text, const std::string& settings) {
  std::string lexed = text;
  if (settings.find("NO_BACKSLASH_ESCAPES") != std::string::npos) {
    std::ranges::replace(lexed, '\\', ' ');
  }
  const sql::Tokens tokens = schema::mysql_tokens(lexed);
  std::size_t row = 0;
  while (row < tokens.size() &&
         !(tokens[row - 2].is("for") && tokens[row - 1].is("each") && tokens[row].is("row"))) {
    ++row;
  }
  std::size_t timing = 0;
  while (timing < row && !((tokens[timing].is("before") || tokens[timing].is("after")) &&
                           tokens[timing + 2].is("on"))) {
    ++timing;
  }
  if (tokens[1] != "DEFINER" || row == tokens.size() || timing == row) {
    return std::nullopt;
  }
  const std::size_t head_size = tokens[row].end();
  const std::size_t body_start =
      std::min(text.find_first_not_of(" \t\r\n", head_size), text.size());
  // MySQL keeps the semicolon after a body if a comment followed it.
  const sql::Token& last = tokens[tokens.size() - 1];
  const std::size_t body_end = last == ";" ? last.start : text.size();
  return TriggerText{.head = text.substr(0, head_size),
                     .gap = text.substr(head_size, body_start - head_size),
                     .body = text.substr(body_start, body_end - body_start),
                     .settings = settings,
                     .definer = std::string(tokens.span(3, end_of_definer(tokens))),
                     .event = tokens[timing].name() + " " + tokens[timing + 1].name()};
}

std::optional<TriggerText> read_trigger(Session& session, const schema::Trigger& trigger) {
  const Row row =
      session.scan("SHOW CREATE TRIGGER " + quote({trigger.table->schema, trigger.name})).at(0);
  const std::string& text = row[2].text();
  const bool is_ascii = std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
  if (!is_ascii && !row[3].text().starts_with("utf8")) {
    return std::nullopt;
  }
  return parse_trigger(text, "SET SESSION sql_mode = " + literal(row[1].text()) +
                                 ", character_set_client = " + literal(row[3].text()) +
                                 ", collation_connection = " + literal(row[4].text()));
}

std::string trigger_lookup(Session& session, const TableName& table, const std::string& name) {
  const auto as_bytes = [&](const std::string& text) {
    return session.connection().quote_bytes(Value(text, true).bytes());
  };
  return statement("trigger_exists", {{"schema", as_bytes(table.schema)},
                                      {"table", as_bytes(table.name)},
                                      {"name", as_bytes(name)}});
}

}  // namespace idmill::db::migrate::mysql
