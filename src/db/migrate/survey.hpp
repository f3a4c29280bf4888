#pragma once

// Turns the options and the schema into a state, and refuses what cannot be done safely.

#include <string>
#include <vector>

#include "db/migrate/engine.hpp"
#include "db/migrate/live_schema.hpp"

namespace idmill::db::migrate {

/// The part of a survey that is particular to an engine. Each gives the reasons against, if any.
class Surveyor {
 public:
  Surveyor() = default;
  Surveyor(const Surveyor&) = delete;
  Surveyor& operator=(const Surveyor&) = delete;
  virtual ~Surveyor() = default;

  /// Against changing the table's key. The catalog may lack it, as it lacks a view.
  virtual Strings check_chosen(const TableName& table) const = 0;
  virtual Strings check_key(const Column& key) const = 0;
  /// Against giving the table twins.
  virtual Strings check_table(const State& state, const TableName& table) const = 0;
  /// Whether a table can be in two unfinished migrations, if neither keeps names.
  virtual bool shares_tables() const = 0;
  /// Against this user's making the migration.
  virtual Strings check_rights(const State& state) const = 0;

  /// Against --adopt.
  virtual Strings check_adopted(const Parent& parent) const = 0;
  /// Against the parent's --created-at column. It sets the parent's zone.
  virtual Strings read_time(Parent& parent, const Column& time) const = 0;
  /// Adds a column to a state of --kind bigint or uuid.
  virtual Strings add_conversion(State& state, const Column& column) const = 0;
  /// What is left to do for a key that has the new type, to end a sentence.
  virtual std::string remark_on_finished(const Column& key) const = 0;
};

/// As Planner::survey. `catalog` has every table.
std::vector<PassedOver> survey(const LiveSchema& catalog, const Surveyor& engine, State& state,
                               const TableNames& named, const std::vector<State>& others);

}  // namespace idmill::db::migrate
