#pragma once

#include <memory>
#include <string>
#include <vector>

#include "db/migrate/survey/edges.hpp"
#include "db/migrate/survey/survey.hpp"

namespace idmill::db::migrate {

/// The part of a survey that differs between a rekey and a retype. A function that returns Strings
/// adds to the migration, and gives the reasons why that is not safe.
class TwinChooser {
 public:
  TwinChooser() = default;
  TwinChooser(const TwinChooser&) = delete;
  TwinChooser& operator=(const TwinChooser&) = delete;
  virtual ~TwinChooser() = default;

  /// Takes in the options of a new migration, and removes from `pending` the tables whose keys are
  /// to be treated as links.
  virtual void begin(TableNames& /*pending*/) {}
  /// Why --all leaves alone a key that could be migrated. Empty if it does not.
  virtual std::string reason_to_pass_over(const Column& /*key*/) const { return {}; }
  /// The columns of a named table, other than its key, that change on their own.
  virtual std::vector<const Column*> own_links(const TableName& /*name*/) const { return {}; }
  /// Whether --references gives work to a migration whose keys all have the new type.
  virtual bool has_references_to_change() const { return false; }

  virtual Strings add_key(const Column& key) = 0;
  /// Adds one of `own_links`, or the column of a retype's --column.
  virtual Strings add_own_link(const Column& link) { return add_key(link); }
  /// Adds the child, which has no twin yet.
  virtual Strings add_child(const Edge& edge) = 0;
  /// Adds the columns of --references.
  virtual Strings add_references() = 0;
  /// Finds the columns that would hold the keys of two tables.
  virtual Strings conflicts() const { return {}; }
  virtual void finish() {}
};

std::unique_ptr<TwinChooser> rekey_chooser(const LiveSchema& catalog, const Surveyor& engine,
                                           Migration& migration);
std::unique_ptr<TwinChooser> retype_chooser(const LiveSchema& catalog, const Surveyor& engine,
                                            Migration& migration);

/// Whether the table's key is a link to another of these tables.
bool refers_to_any(const LiveSchema& catalog, const TableName& name, const TableNames& tables);

}  // namespace idmill::db::migrate
