#pragma once

// Dropping a column silently drops every index and constraint that contains it. This finds them,
// builds their likes on the twins beforehand, and gives those the old names.

#include <string>
#include <vector>

#include "db/migrate/catalog.hpp"
#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {

class Rebuild {
 public:
  /// Reads the catalog, and changes nothing.
  explicit Rebuild(Migration& migration);

  /// What depends on the integers and cannot be rebuilt.
  const Strings& obstacles() const { return obstacles_; }
  const Strings& warnings() const { return warnings_; }

  /// The slow part, which blocks nobody.
  void prepare() const;

  /// Drops the integers and puts what was prepared in place, with no scan.
  Strings replace_integers() const;

 private:
  /// Made under a scratch name, to take `final_name` once that is free.
  template <class Object>
  struct Replacement {
    Object object;
    std::string final_name;
  };

  struct TwinColumn {
    Table table;
    std::string name;
  };

  void add_index(Index index, const Words& twins);
  void add_check(Check check, const Words& twins);
  void add_columns(const Table& table, const Words& twins);
  void reuse_twin_index(const Link& link);
  void cannot_rebuild(const std::string& what, const Table& table, const std::string& reason);
  Strings rename_keys() const;

  Session& session_;
  const State& state_;
  std::vector<ForeignKey> foreign_keys_;
  std::vector<Replacement<Index>> indexes_;
  std::vector<Replacement<Check>> checks_;
  std::vector<TwinColumn> not_null_;
  /// Quick statements that need nothing prepared.
  Strings extras_;
  Strings obstacles_;
  Strings warnings_;
};

}  // namespace idmill::db::migrate
