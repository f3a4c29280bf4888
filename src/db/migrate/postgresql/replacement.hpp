#pragma once

// Puts the twins in the place of their columns. Dropping a column silently drops every index and
// constraint that contains it, so this finds them, builds their copies on the twins beforehand, and
// gives those the old names.

#include <string>
#include <vector>

#include "db/migrate/postgresql/dependents.hpp"
#include "db/migrate/postgresql/draft.hpp"
#include "db/migrate/postgresql/key_uses.hpp"

namespace idmill::db::migrate::postgresql {

bool uses_any(const std::vector<const Column*>& uses, const Twins& twins);

/// The statements that revoke from a column's twin what the column does not have.
Strings stray_grants(const Catalog& catalog, const Migration& migration, const ColumnName& name);

/// A copy of the index under a scratch name. `definition` is the index's, or one adapted from it.
IndexBuild copy_on_twins(const Catalog& catalog, const Migration& migration, const Index& index,
                         const std::string& definition);

class Replacement {
 public:
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  virtual ~Replacement() = default;

  /// What depends on the columns and cannot be made again.
  const Strings& obstacles() const { return obstacles_; }
  const Strings& warnings() const { return warnings_; }
  const Dependents& dependents() const { return dependents_; }
  const std::vector<SavedKey>& keys() const { return keys_; }

  /// Adds the slow part, which blocks nobody, and one transaction that scans only the tables that
  /// change in place. That starts with `first`, stores the migration, and is returned.
  Change& plan(Draft& draft, const Strings& first = {}) const;

 protected:
  struct NewIndex {
    const Index* like;
    IndexBuild build;
  };

  struct NewCheck {
    const schema::Check* like;
    CheckBuild build;
  };

  Replacement(const Catalog& catalog, const Migration& migration);
  /// Reads what hangs on the columns. `keys` are the foreign keys that the transaction drops.
  void survey(const std::vector<SavedKey>& keys);

  /// Adds the actions that come before the transaction.
  virtual void prepare(Draft& draft) const;
  virtual void add_index(const Index& index, const Twins& twins);
  virtual void add_check(const schema::Check& check, const Twins& twins);
  /// `may_go` is true of a check, or an index that is not unique, on the old columns alone.
  virtual void cannot_rebuild(const std::string& what, const std::string& definition, bool may_go);

  /// Whether a check may stay on the old column, and be dropped with it later.
  virtual bool outlasts_swap(const schema::Check& /*check*/) const { return false; }
  /// These two give definitions as they should be made on the new type.
  virtual std::string adapted(const std::string& definition, const Twins& /*twins*/) const {
    return definition;
  }
  virtual Dependents adapted(Dependents dependents) const { return dependents; }
  /// Whether an earlier step has made the column's twin NOT NULL.
  virtual bool is_not_null_already(const Column& /*column*/) const { return false; }
  virtual bool loses_sequence(const Column& column) const = 0;
  /// The statements that put the twins in their columns' place, once nothing hangs on those.
  virtual Strings exchange(Draft& draft) const = 0;
  /// The statements that add the dropped foreign keys again.
  virtual Strings restore_keys(Draft& /*draft*/) const { return {}; }

  /// Whether the table, or the one above it, has no twins.
  bool is_in_place(const Table& table) const;
  Strings rename_twins(bool to_old_names) const;
  Strings set_not_null() const;
  /// Gives the twin the column's NOT NULL, with its name, options and comment on PostgreSQL 18.
  Strings carry_not_null(const Column& column, bool twin_has_it) const;

  const Catalog& catalog_;
  /// As it was when the catalog was read.
  const Migration migration_;
  const KeyUses uses_;
  Dependents dependents_;
  std::vector<NewIndex> indexes_;
  std::vector<NewCheck> checks_;
  /// The old columns where NOT NULL is declared: a table's, or else some of its partitions'.
  std::vector<const Column*> not_null_;
  /// Quick statements that need nothing prepared.
  Strings extras_;
  /// The indexes and constraints that are meant to be gone afterwards.
  Strings gone_;
  Strings obstacles_;
  Strings warnings_;

 private:
  void add_table(const Table& table, const Twins& twins);
  void add_column(const Column& column, const std::string& twin);
  bool is_large() const;
  std::string fingerprint() const;
  /// A query for what must be the same before and after.
  std::string lasting_facts(bool before) const;
  Locks locks() const;
  Strings install() const;
  Strings install(const NewIndex& index) const;

  Premise premise_;
  Strings recompilations_;
  std::vector<SavedKey> keys_;
};

}  // namespace idmill::db::migrate::postgresql
