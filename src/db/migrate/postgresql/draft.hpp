#pragma once

// A plan being written, and the schema changes whose slow part runs beside the application.

#include <string>
#include <vector>

#include "db/migrate/postgresql/catalog.hpp"
#include "db/migrate/steps/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// An index to build on a table that holds rows.
struct IndexBuild {
  TableName table;
  std::string name;
  /// "USING btree (…)" and what follows.
  std::string shape;
  bool unique = false;
  std::string tablespace;

  std::string sql(bool concurrently) const;
};

/// A check to add. Its name starts with the scratch prefix.
struct CheckBuild {
  TableName table;
  std::string name;
  std::string definition;
  bool valid = true;

  /// Unless `scans`, it adds the check as NOT VALID.
  std::string sql(bool scans) const;
};

class Draft : public StepDraft {
 public:
  Draft(const Catalog& read, Migration& moving);

  /// Adds a transaction. `commit` stores the state, as it is now, in it.
  Change& change(const std::string& purpose, const Locks& locks, const Strings& statements);
  Change& commit(const std::string& purpose, const Locks& locks, const Strings& statements);

  /// Builds the index concurrently, unless it is there. A half-built one is dropped first.
  void build(const IndexBuild& index);
  /// Adds them without a scan, then validates them. If rows break one, none is left.
  void build(const std::vector<CheckBuild>& checks);
  /// Once valid, it lets SET NOT NULL skip its scan.
  CheckBuild not_null_proof(const TableName& table, const std::string& column) const;
  /// Drops the table's scratch indexes and checks: those that are there, and those planned.
  Strings drop_scratch(const TableName& table) const;

  /// Adds a foreign key without a scan unless it is there, and validates it if it is to be valid.
  void establish(const SavedKey& key);
  /// Does so for each of the state's unfinished keys, and strikes it off.
  void finish_keys();
  /// The statements that drop a key, finished or not.
  Strings drop_key(const SavedKey& key) const;
  /// The statements that add a key without a scan. One that must be valid joins the unfinished
  /// keys.
  Strings add_unfinished(const SavedKey& key);

  /// For {keep_private}, which closes a table that the migration makes to all but its owner.
  Bindings private_table(const TableName& table) const;

  const Catalog& catalog;
  Session& session;
  const std::string owner;
  /// The {owner} and {strangers} of the .sql files.
  Bindings roles;

 private:
  std::vector<CheckBuild> planned_checks_;
};

/// Gives an index or key named `name` the comments, CLUSTER mark and replica identity of `like`.
Strings index_properties(const Index& like, const std::string& name);

}  // namespace idmill::db::migrate::postgresql
