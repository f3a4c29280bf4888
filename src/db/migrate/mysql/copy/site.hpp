#pragma once

// What a migration's copy has made beside the tables, and the names of its parts.

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "db/migrate/mysql/copy/copy.hpp"

namespace idmill::db::migrate::mysql::copying {

/// The table's copy until the swap, and the old table afterwards.
TableName shadow_of(const TableName& table);
/// What the table is called in the middle of the swap.
TableName stopover_of(const TableName& table);
/// `role` tells one kind of key or trigger from another.
std::string part_name(const std::string& role, const std::string& name);

TableNames tables_of(const Shapes& shapes);

class Site {
 public:
  /// Reads the notes and the side, if the catalog has a copy.
  explicit Site(const Draft& draft);

  /// From each name to its value.
  Bindings notes_on(const std::string& subject) const;
  /// The statement that writes a note.
  std::string note(const std::string& subject, const std::string& name,
                   const std::string& value) const;
  /// "made" once the shadows are there, and "filled" once they have the rows; or else empty.
  std::string progress() const { return notes_on("progress")[""]; }
  void reach(Draft& draft, const std::string& progress) const;
  bool has_faults(Session& session) const;
  /// The tables that have shadows.
  TableNames tables() const;

  /// Adds statements that run with the tables locked. The view is locked first, as every writer
  /// of a copied table holds it, so that those do not deadlock over the others.
  void locked(Draft& draft, const std::string& purpose, const TableNames& tables,
              Strings statements) const;

  /// What must be remembered: the tables' definitions, and the names and texts to restore.
  TableName notes;
  /// It gets a row for each write that could not be repeated on a shadow.
  TableName faults;
  /// A trigger on `faults`, which makes such a write fail.
  TableName seal;
  /// A trigger acts only while `view` gives its own side: 0 for the tables, and 1 for the shadows.
  /// The swap exchanges the two views. Their names sort, and so are locked, before any table's.
  TableName view;
  TableName next_view;
  bool exists = false;
  /// None if the view is missing.
  std::optional<bool> swapped;

 private:
  std::map<std::string, Bindings> notes_;
};

/// Adds statements that hold up no table of the user's.
void add_statements(Draft& draft, const std::string& purpose, const Strings& statements);

/// Calls `use` with a draft on the catalog of the moment.
template <class Use>
auto on_fresh_catalog(Session& session, const TableNames& chosen, Use use) {
  Migration migration;
  migration.chosen = chosen;
  const Catalog& catalog = session.catalog();
  Objects objects = catalog.planned;
  Draft draft(catalog, migration, objects);
  return use(draft);
}

/// Adds the actions of `plan`, which is called when their turn comes.
Action& later(Draft& draft, const std::string& purpose, const std::function<void(Draft&)>& plan);

}  // namespace idmill::db::migrate::mysql::copying
