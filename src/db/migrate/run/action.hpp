#pragma once

// A step is a list of actions. A planner writes the list, `plan` prints it, and the executor runs
// it. Each action can be run again: it commits together with the state that records it, or it has a
// query that says whether it is done, or doing it twice does no harm.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "db/migrate/model/refusal.hpp"
#include "db/migrate/model/snapshot.hpp"
#include "db/migrate/model/text.hpp"
#include "idmill/db/error.hpp"

namespace idmill::db::migrate {

/// Whom a lock holds up.
enum class Blocks { nobody, writers, everybody };

struct Locks {
  TableNames tables;
  Blocks blocks = Blocks::everybody;
  /// Statements that lock views. They come first, as the application's locks on views do.
  Strings on_views;
};

/// A query, and the answer that it gave when the action was planned.
struct Premise {
  std::string query;
  std::string answer;
};

/// How much a statement has to do. MySQL's online ALTER TABLE for an `index` or a `rebuild` locks
/// at its start and its end, and works in between.
enum class Effort { instant, catalog, index, rebuild };

/// Statements that hold their locks briefly, tried until those come within the lock timeout.
struct Change {
  Locks locks;
  Strings statements;
  /// Whether they commit together, and with the state. If not, the action needs `done`.
  bool transactional = true;
  /// Checked under the locks.
  std::optional<Premise> premise;
  Effort effort = Effort::catalog;
  /// How many more statements it runs, in a procedure.
  std::size_t inner_statements = 0;
  /// Asked before each try. If it is false, the change is left out. May be empty.
  std::function<bool()> is_due;
  /// PostgreSQL: runs under the locks, before the statements, and may refuse. May be empty.
  std::function<void()> recheck;
  /// An estimate for the statements that rewrite tables, and what to say if they keep running out
  /// of the time that they allow themselves.
  Seconds rewriting{0};
  std::string on_overrun;

  bool is_slow() const { return effort >= Effort::index; }
};

/// Slow statements that block no reader or writer, each outside any transaction.
struct Online {
  Strings statements;
  /// Whether the user is told as it starts.
  bool announced = false;
};

/// Writes rows in small transactions, pass after pass, until it finds none to write.
struct Fill {
  TableName table;
  /// An estimate, for the time left.
  double rows = 0;
  /// PostgreSQL: gives each batch's start and end, its rows, and the rows of all batches. MySQL:
  /// finds the rows to write.
  std::string batches;
  /// Writes one batch, whose bounds the server provides.
  Strings batch;
  /// Reclaims dead rows now and then. May be empty.
  std::string vacuum;
  /// "Filled 12 rows of …" ends with this. Empty to say nothing.
  std::string subject;
  /// Whether `batches` counts exactly the rows to write, and no more can arise. A pass that writes
  /// that many is then the last.
  bool counted = false;
  /// MySQL: batches are ranges of these columns, in the rows of this FROM clause. A range's
  /// condition replaces a mark in `batches` and in `batch`.
  std::string source;
  Strings cursor;
};

/// Waits until the transactions that are open now have ended.
struct Await {};

/// Refuses if there is any fault.
struct Proof {
  Code code = Code::verification_failed;
  std::string headline;
  /// The faults that the planner saw in the catalog.
  Strings faults;
  /// Each row that one gives is a sentence, and whether that is a fault.
  Strings queries;
  /// Finds more faults, by a search that reads too many rows for `plan` to make it. May be empty.
  std::function<Strings()> search;
};

struct Action;

/// Actions that are planned only when their turn comes, from the catalog of that moment. They take
/// the place of the action that holds this, which therefore stores no state.
struct Later {
  /// The table that they copy, and the statements that say into what, for `plan`.
  TableName table;
  Strings outline;
  std::function<std::vector<Action>()> plan;
};

using Work = std::variant<Change, Online, Fill, Await, Proof, Later>;

struct Action {
  /// For people: "build an index on …".
  std::string purpose;
  Work work;
  /// A query that is true when the work is not needed. May be empty.
  std::string done;
  /// Stored once the work is done. Stage::absent removes the stored state.
  std::optional<Snapshot> state;
  /// Clears away what the work leaves when it fails.
  std::vector<Work> undo;
  /// What to say, after `undo`, if rows break a constraint that the work adds.
  std::string on_violation;
  /// Gives another way to the same end after this error of the work's, or none. May be empty.
  std::function<std::vector<Action>(const DatabaseError&)> instead;
};

struct Plan {
  std::vector<Action> actions;
  /// To say before the actions, and after them.
  Strings notes;
  Strings outcome;
};

/// The statements that the action runs, less those that store the state.
Strings sql_of(const Action& action);

/// The rows that a batch writes, unless it grows: at most a second's worth under --max-rate.
std::int64_t batch_size(const Options& options);

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Blocks> =
    std::to_array<std::string_view>({"nobody", "writers", "everybody"});
