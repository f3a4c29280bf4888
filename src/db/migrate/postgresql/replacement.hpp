#pragma once

// Puts the twins in the place of their columns. Dropping a column silently drops every index and
// constraint that contains it, so this finds them, builds their likes on the twins beforehand, and
// gives those the old names. Integers that give way to a v7 or v4 are dropped. A conversion's two
// columns exchange names, so that the same replacement undoes itself.

#include <optional>
#include <string>
#include <vector>

#include "db/migrate/postgresql/dependents.hpp"
#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// Under a scratch name. None when the index makes no sense on the twins.
std::optional<IndexBuild> copy_on_twins(const Catalog& catalog, const State& state,
                                        const Index& index);

/// Refreshes the materialized views that a replacement left empty.
void fill_views(Draft& draft);

class Replacement {
 public:
  /// Reads the catalog, and changes nothing.
  Replacement(const Catalog& catalog, const State& state);

  /// What depends on the columns and cannot be rebuilt.
  const Strings& obstacles() const { return obstacles_; }
  const Strings& warnings() const { return warnings_; }
  const Dependents& dependents() const { return dependents_; }
  const std::vector<SavedKey>& keys() const { return keys_; }

  /// Adds the action that refuses while there is an obstacle.
  void plan_check(Draft& draft) const;
  /// Adds the slow part, which blocks nobody, and one transaction that scans no table. That starts
  /// with `first`, and takes the migration to `stage`.
  void plan(Draft& draft, Stage stage, const Strings& first = {}) const;

 private:
  struct NewIndex {
    const Index* like;
    IndexBuild build;
  };

  struct NewCheck {
    const schema::Check* like;
    CheckBuild build;
  };

  void add_table(const Table& table, const Words& twins);
  void add_index(const Index& index, const Words& twins);
  void add_check(const schema::Check& check, const Words& twins);
  void cannot_rebuild(const std::string& what, const std::string& definition, bool may_stay);
  void reuse_twin_index(const TableName& table, const Link& link);
  bool is_large() const;

  void prepare(Draft& draft) const;
  std::string fingerprint() const;
  Locks locks() const;
  Strings drop_integers() const;
  Strings exchange_columns(const Draft& draft) const;
  Strings rename_twins(bool to_old_names) const;
  Strings set_not_null() const;
  Strings install() const;
  Strings install(const NewIndex& index) const;

  const Catalog& catalog_;
  /// As it was when the catalog was read.
  const State state_;
  Premise premise_;
  /// Those that go with the integers, or that a conversion drops and adds again.
  std::vector<SavedKey> keys_;
  Dependents dependents_;
  std::vector<NewIndex> indexes_;
  std::vector<NewCheck> checks_;
  /// The old columns where NOT NULL is declared: a table's, or else some of its partitions'.
  std::vector<const Column*> not_null_;
  /// Quick statements that need nothing prepared.
  Strings extras_;
  Strings obstacles_;
  Strings warnings_;
};

}  // namespace idmill::db::migrate::postgresql
