#pragma once

// A plan being written. No DDL commits with the state here, so each statement makes or removes
// something whose presence tells whether it has been run.

#include <map>
#include <string>
#include <vector>

#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/steps/draft.hpp"

namespace idmill::db::migrate::mysql {

/// An ALTER TABLE that fails where it would have to block. No clause may rename a column.
std::string alter(const TableName& table, const Strings& clauses, Effort effort);

class Draft : public StepDraft {
 public:
  Draft(const Catalog& read, Migration& moving, Objects& planned);

  bool has(const Object& object) const { return objects.contains(object); }
  /// The names of the table's objects of that sort that idmill made.
  Strings own(const TableName& table, Sort sort) const;

  /// Adds statements that make some objects and remove others, all at once. Without `done`, the
  /// first object tells whether they have been run.
  Action& change(const std::string& purpose, const TableName& table, const Strings& statements,
                 const std::vector<Object>& made, const std::vector<Object>& removed = {},
                 Effort effort = Effort::catalog, const std::string& done = {});
  /// Renames columns in a statement that does nothing else, and only to names that are free before
  /// it. MySQL corrupts a table that has an instantly added column when one ALTER passes a name
  /// from column to column and also adds or drops an index: InnoDB forgets where the first column
  /// is stored. Debezium applies clauses in turn, and stops at a name that is not yet free.
  void rename_columns(const std::string& purpose, const TableName& table,
                      const std::map<std::string, std::string>& new_names);
  /// As Mover::create_record.
  void create_record();
  /// Removes the actions from `first` on, which `change` added, and returns their statements.
  Strings take_statements(std::size_t first);
  /// Drops columns, and those indexes with them, without a rebuild where the server can.
  void drop_columns(const TableName& table, const Strings& columns, const Strings& indexes);

  const Catalog& catalog;
  Session& session;
  Objects& objects;
  /// The tables whose outdated indexes this plan drops. `catalog` still has those.
  TableNames refreshed;
};

}  // namespace idmill::db::migrate::mysql
