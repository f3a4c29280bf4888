#pragma once

// What carries actions out on one engine.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "db/connection.hpp"
#include "db/migrate/run/action.hpp"

namespace idmill::db::migrate {

/// From an id of each transaction to its name for people.
using OpenTransactions = std::map<std::string, std::string>;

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
  /// A text that changes whenever a statement that was prepared on these tables may fail. Always
  /// empty if the server prepares such a statement again by itself.
  virtual std::string row_types(const TableNames& /*tables*/) { return {}; }

  /// Makes a pass. True if that is sure to have left no row; otherwise another pass looks.
  virtual bool for_each_batch(const Fill& fill, const std::function<void(const Batch&)>& visit) = 0;
  /// Returns the rows written: none if it met a lock.
  virtual std::int64_t write_batch(const Fill& fill, const Batch& batch) = 0;
  /// `at_work` leaves out the transactions that have neither read nor written.
  virtual OpenTransactions open_transactions(bool at_work) = 0;
  /// How far the slowest replica is behind. Refuses if this role may not see that.
  virtual Seconds replica_lag() = 0;

  /// The statements that store the state or, at Stage::absent, remove it.
  virtual Strings store(const Migration& migration) = 0;
  /// Keeps other runs from this table until the session ends. False while another has it.
  virtual bool take_turn(const TableName& table) = 0;
  /// Whether the step should start again. An index build can lose a deadlock to other slow work on
  /// its table, and statements that do not commit together can meet a lock halfway.
  virtual bool lost_deadlock(const DatabaseError& error) const = 0;
};

}  // namespace idmill::db::migrate
