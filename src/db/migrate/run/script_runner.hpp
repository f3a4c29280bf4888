#pragma once

#include <functional>
#include <string>

#include "db/migrate/model/text.hpp"

namespace idmill::db::migrate {

/// Runs the user's own SQL, on an engine that can roll DDL back.
class ScriptRunner {
 public:
  ScriptRunner() = default;
  ScriptRunner(const ScriptRunner&) = delete;
  ScriptRunner& operator=(const ScriptRunner&) = delete;
  virtual ~ScriptRunner() = default;

  /// The tables that have one of these names, and that this role may alter.
  virtual TableNames tables_called(const Strings& names) = 0;

  /// Runs `work`, which will lock `tables`, in one transaction. All that the server and the planner
  /// do meanwhile joins it. False when a lock did not come in time. If the connection is lost while
  /// it commits, it refuses, so that the work is never tried again.
  virtual bool try_together(const TableNames& tables, const std::function<void()>& work) = 0;

  /// These three are for `work`. The user's statements run between the first and the last.
  virtual void begin_script() = 0;
  virtual void run_statement(const std::string& sql) = 0;
  virtual void end_script() = 0;
};

}  // namespace idmill::db::migrate
