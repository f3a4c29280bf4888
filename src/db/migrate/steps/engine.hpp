#pragma once

// What an engine provides: a Server that carries actions out, and a Planner that reads the schema.

#include <memory>
#include <string>
#include <vector>

#include "db/migrate/run/script_runner.hpp"
#include "db/migrate/run/server.hpp"
#include "db/migrate/steps/mover.hpp"

namespace idmill::db::migrate {

struct PassedOver {
  TableName table;
  std::string reason;
};

/// A step's cost, in sentences.
struct Risks {
  std::string breaks;
  std::string locks;
  /// Roughly how long the server takes over one change to its catalog.
  Seconds time_of_statement{0.001};
};

/// What `plan` says beside the actions.
struct Findings {
  /// Tables, foreign keys, views and so on.
  std::vector<Section> inventory;
  /// Columns that seem to refer to a key, and are neither followed nor dismissed.
  Strings likely_links;
  /// Why a later step would refuse today.
  Strings obstacles;
  Strings warnings;
};

/// Reads the database, and never changes it.
class Planner {
 public:
  Planner() = default;
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  virtual ~Planner() = default;

  /// The tables of --table or --all.
  virtual TableNames named_tables() = 0;
  /// Every stored migration that can be read. Refuses if one that concerns `named` cannot.
  virtual std::vector<Migration> stored_states(const TableNames& named) = 0;
  /// Describes a migration of `named` that has not started, or adds the links that a started one
  /// lacks. Refuses, with every reason, what cannot be done safely.
  virtual std::vector<PassedOver> survey(Migration& migration, const TableNames& named,
                                         const std::vector<Migration>& others) = 0;
  /// Refuses a server whose settings would spoil the migration.
  virtual void require_safe_settings() {}
  /// Every table. It lasts until the server next runs a change, and so does a mover.
  virtual const LiveSchema& whole_schema() = 0;
  /// With a new draft for the step.
  virtual std::unique_ptr<Mover> mover(Migration& migration, Step step) = 0;

  virtual Findings findings(const Migration& migration) = 0;
  virtual Risks risks(Step step, const Migration& migration) = 0;
  /// Sentences for `status` about what the database holds now.
  virtual Strings facts(const Migration& migration) = 0;
};

struct Driver {
  std::unique_ptr<Server> server;
  /// It uses `server`.
  std::unique_ptr<Planner> planner;
  /// So does this. Null if the engine cannot roll DDL back.
  std::unique_ptr<ScriptRunner> scripts;
};

/// Connects. Unless `read_only`, it refuses a connection whose session is shared.
Driver open_postgresql(const Url& url, bool read_only, const Options& options);
Driver open_mysql(const Url& url, bool read_only, const Options& options, const Listener& listener);

}  // namespace idmill::db::migrate
