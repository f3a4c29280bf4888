#include "db/migrate/mysql/crash_leftovers.hpp"

#include <mysqld_error.h>

#include <array>
#include <optional>
#include <string_view>

#include "db/migrate/model/text.hpp"
#include "db/migrate/mysql/trigger_text.hpp"
#include "db/schema/mysql_definition.hpp"

namespace idmill::db::migrate::mysql {
namespace {

struct NewTrigger {
  /// As the statement spells it, so that it reads the same in the session's mode and character set.
  std::string spelling;
  std::string name;
  bool if_not_exists = false;
};

std::optional<NewTrigger> trigger_made_by(const std::string& sql) {
  if (!sql.starts_with("CREATE TRIGGER ") && !sql.starts_with("CREATE DEFINER=")) {
    return std::nullopt;
  }
  const sql::Tokens tokens = schema::mysql_tokens(sql);
  const std::size_t keyword = tokens[1] == "DEFINER" ? end_of_definer(tokens) + 1 : 1;
  if (!tokens[keyword].is("trigger")) {
    return std::nullopt;
  }
  const bool if_not_exists = tokens[keyword + 1].is("if");
  const std::size_t first = keyword + (if_not_exists ? 4 : 1);
  const std::size_t last = tokens[first + 1] == "." ? first + 2 : first;
  return NewTrigger{std::string(tokens.span(first, last)), tokens[last].name(), if_not_exists};
}

bool try_to_create(Connection& connection, const std::string& sql) {
  try {
    connection.execute(sql);
    return true;
  } catch (const DatabaseError& error) {
    if (error.number() != ER_TRG_ALREADY_EXISTS) {
      throw;
    }
    return false;
  }
}

bool is_name_in_use(Connection& connection, const NewTrigger& trigger) {
  try {
    connection.query("SHOW CREATE TRIGGER " + trigger.spelling);
    return true;
  } catch (const DatabaseError& error) {
    // The table that a stray name points to has other triggers, has none, or is gone.
    if (contains(std::array{ER_TRG_CORRUPTED_FILE, ER_TRG_DOES_NOT_EXIST, ER_NO_SUCH_TABLE},
                 error.number())) {
      return false;
    }
    if (error.number() != ER_TABLE_NOT_LOCKED) {
      throw;
    }
    return true;
  }
}

void create_trigger(Connection& connection, const std::string& sql, const NewTrigger& trigger) {
  // A user's IF NOT EXISTS would pass over a taken name in silence, and the trigger be lost.
  if (!trigger.if_not_exists && try_to_create(connection, sql)) {
    return;
  }
  if (is_name_in_use(connection, trigger)) {
    throw DatabaseError("another trigger has the name " + shown(trigger.name) +
                            ": drop or rename it, and run the step again",
                        "HY000", ER_TRG_ALREADY_EXISTS);
  }
  connection.execute("DROP TRIGGER IF EXISTS " + trigger.spelling);
  connection.execute(sql);
}

bool met_stray_table_file(const DatabaseError& error) {
  return error.number() == ER_CANT_CREATE_TABLE &&
         std::string_view(error.what()).find("\"Tablespace already exists\"") != std::string::npos;
}

}  // namespace

void execute_past_leftovers(Connection& connection, const std::string& sql) {
  if (const std::optional<NewTrigger> trigger = trigger_made_by(sql)) {
    create_trigger(connection, sql, *trigger);
    return;
  }
  try {
    connection.execute(sql);
  } catch (const DatabaseError& error) {
    if (!met_stray_table_file(error)) {
      throw;
    }
    throw DatabaseError(std::string(error.what()) +
                            ". A crash can leave the .ibd file of a dropped table, and the "
                            "server's error log names it. Move that file out of the data folder, "
                            "and run the step again",
                        error.sqlstate(), error.number());
  }
}

}  // namespace idmill::db::migrate::mysql
