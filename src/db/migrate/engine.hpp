#pragma once

// What an engine provides: a Server that carries actions out, and a Planner that writes them.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/connection.hpp"
#include "db/migrate/action.hpp"
#include "db/migrate/migrate.hpp"
#include "db/migrate/state.hpp"

namespace idmill::db::migrate {

struct Batch {
  std::string start;
  std::string end;
  /// Which part of the rows from `start` to `end`.
  std::string slice;
  std::int64_t rows = 0;
  std::int64_t rows_in_pass = 0;
};

/// A session of `plan` or `status` only reads, and leaves nothing on a pooled connection.
class Server {
 public:
  Server() = default;
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  virtual ~Server() = default;

  /// Runs a query, which may read the user's rows and call the user's functions.
  virtual Rows scan(const std::string& sql) = 0;
  /// Runs one statement of an Online.
  virtual void run(const std::string& sql) = 0;
  /// False when a lock did not come in time. Refuses if the premise no longer holds.
  virtual bool try_change(const Change& change, unsigned attempt) = 0;
  /// What `try_change` waits for, for people.
  virtual std::string describe_holders(const Locks& locks) = 0;

  /// Makes a pass. True if that is sure to have left no row; otherwise another pass looks.
  virtual bool for_each_batch(const Fill& fill, const std::function<void(const Batch&)>& visit) = 0;
  /// Returns the rows written: none if it met a lock.
  virtual std::int64_t write_batch(const Fill& fill, const Batch& batch) = 0;
  /// From an id of each open transaction to a name for people. `at_work` leaves out those that have
  /// neither read nor written.
  virtual Words open_transactions(bool at_work) = 0;
  /// Of the replica that is furthest behind. Refuses if it may not see that.
  virtual Seconds replica_lag() = 0;

  /// The statements that store the state or, at Stage::absent, remove it.
  virtual Strings store(const State& state) = 0;
  /// Keeps other runs from this table until the session ends. False while another has it.
  virtual bool take_turn(const TableName& table) = 0;
  /// An index build can lose one to other slow work on its table, and statements that do not commit
  /// together can meet a lock halfway. The step then starts again.
  virtual bool lost_deadlock(const DatabaseError& error) const = 0;
};

struct PassedOver {
  TableName table;
  std::string reason;
};

/// A step's cost, in sentences.
struct Risks {
  std::string breaks;
  std::string locks;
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
  virtual std::vector<State> stored_states(const TableNames& named) = 0;
  /// Describes a migration of `named` that has not started, or adds the links that a started one
  /// lacks. Refuses, with every reason, what cannot be done safely.
  virtual std::vector<PassedOver> survey(State& state, const TableNames& named,
                                         const std::vector<State>& others) = 0;
  /// Refuses if an option contradicts the state, or the schema no longer fits it. The plan takes in
  /// what may change between steps: dropped links, and --unrelated.
  virtual Plan reconcile(State& state, Step step) = 0;
  /// The actions of `expand` to `cleanup`, which also move `state` on. It does not need the earlier
  /// steps to have been run, only planned.
  virtual Plan plan(Step step, State& state) = 0;

  virtual Findings findings(const State& state) = 0;
  virtual Risks risks(Step step, const State& state) = 0;
  /// Sentences for `status` about what the database holds now.
  virtual Strings facts(const State& state, const TableNames& named) = 0;
};

struct Driver {
  std::unique_ptr<Server> server;
  /// It uses `server`.
  std::unique_ptr<Planner> planner;
};

/// Connects. Unless `read_only`, it refuses a connection whose session is shared.
Driver open_postgresql(const Url& url, bool read_only, const Options& options);
Driver open_mysql(const Url& url, bool read_only, const Options& options, const Listener& listener);

}  // namespace idmill::db::migrate
