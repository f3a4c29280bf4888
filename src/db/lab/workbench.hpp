#pragma once

// What the lab needs of an engine. There is one file for each.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "db/connection.hpp"
#include "db/lab/report.hpp"
#include "db/lab/table.hpp"

namespace idmill::db::lab {

/// Holds one table at a time.
class Workbench {
 public:
  virtual ~Workbench() = default;

  virtual Engine engine() const = 0;

  virtual void create(const Table& table) = 0;
  /// Removes the table if it may exist, however `create` or a later call ended.
  virtual void drop() = 0;

  /// One transaction.
  virtual void insert(const Table& table, Records records) = 0;
  /// Work between batches that is no part of their time.
  virtual void after_batch(Records /*records*/) {}
  /// Returns how many of the rows it found.
  virtual std::size_t look_up(const Table& table, Records records) = 0;

  /// Running totals: page reads and whichever of page writes, splits and WAL the engine gives.
  virtual Figures counters() = 0;
  /// Sets the sizes and the leaf fill of a table with this many rows.
  virtual void measure(const Table& table, std::uint64_t rows, Trial& trial) = 0;

  /// Called once, after the last table.
  virtual Setting finish() = 0;

  /// What the user can do about an error, or nothing.
  virtual std::string advice(const DatabaseError& /*error*/) const { return {}; }
};

/// Without a URL it works in the temporary folder.
std::unique_ptr<Workbench> sqlite_workbench(const std::optional<Url>& url, const Options& options);
std::unique_ptr<Workbench> postgresql_workbench(const Url& url, const Options& options);
std::unique_ptr<Workbench> mysql_workbench(const Url& url);

/// A workbench whose tables are on a server, where they can outlive the connection.
class ServerWorkbench : public Workbench {
 public:
  Engine engine() const final { return connection_->engine(); }
  void drop() override;

 protected:
  explicit ServerWorkbench(const Url& url) : url_(url), connection_(connect(url)) {}

  Connection& connection() const noexcept { return *connection_; }

  /// Runs the statement that makes `table`, and remembers to drop it.
  void create_with(const Table& table, const std::string& statement);

 private:
  Url url_;
  std::unique_ptr<Connection> connection_;
  std::string table_to_drop_;
};

}  // namespace idmill::db::lab
