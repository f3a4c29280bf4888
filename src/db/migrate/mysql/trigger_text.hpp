#pragma once

// A trigger as its author wrote it, so that it can be made again exactly.

#include <cstddef>
#include <optional>
#include <string>

#include "db/migrate/mysql/session.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate::mysql {

struct TriggerText {
  /// Up to FOR EACH ROW, and from there to the body.
  std::string head;
  std::string gap;
  std::string body;
  /// The statement that restores the session in which it was made.
  std::string settings;
  std::string definer;
  /// "AFTER UPDATE".
  std::string event;

  /// The head of a trigger like this one. The table is in the session's database.
  std::string head_for(const std::string& name, const std::string& table) const;
  /// The statement that makes it with this body, just before another trigger.
  std::string preceding(const std::string& other, const std::string& new_body) const;
};

/// The last token of CREATE DEFINER = `user` @ `host`. A role has no host.
std::size_t end_of_definer(const sql::Tokens& tokens);

/// `text` is as SHOW CREATE TRIGGER gives it. None if it has no definer.
std::optional<TriggerText> parse_trigger(const std::string& text, const std::string& settings);
/// None if it could not be made again exactly.
std::optional<TriggerText> read_trigger(Session& session, const schema::Trigger& trigger);

/// A query for the table's trigger that reads the same in any sql_mode and character set.
std::string trigger_lookup(Session& session, const TableName& table, const std::string& name);

}  // namespace idmill::db::migrate::mysql
