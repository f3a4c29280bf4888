#pragma once

// Finds where the text of a function, a routine or a trigger names a column that changes. No server
// keeps a parse of such a text, so a name is resolved among the tables that the text names, and
// only a few plain phrases are known to mean the same on new keys. The option --checked vouches for
// the rest.

#include <map>
#include <string>
#include <vector>

#include "db/migrate/model/live_schema.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate {

struct Program {
  /// "function public.total(integer)".
  std::string title;
  /// Without its schema or arguments.
  std::string name;
  /// Its parameters, and its body.
  std::string text;
  /// The tables whose rows are its NEW and OLD.
  TableNames row_tables;
  /// It is the query of a view, whose columns may pass keys on: see `add_view`.
  bool is_view = false;
  /// What its triggers call the sets of old and new rows of those tables.
  Strings transition_tables;
};

/// Where a value goes with its type unchanged, through brackets, `coalesce`, `max` and the like.
struct Destination {
  /// The function that it is given to, in lower case, and which of how many arguments it is.
  std::string function;
  std::size_t argument = 0;
  std::size_t arguments = 0;
  /// It is in the list of a statement's SELECT or RETURNING.
  bool is_output = false;
};

struct ProgramUse {
  /// The old column, even if the text names its twin.
  ColumnName column;
  bool names_twin = false;
  /// As in `a.id = b.order_id`, `order_id IS NULL` and `count(id)`.
  bool keeps_meaning = false;
  /// It is a whole item of a list that is not in brackets, as in `SELECT id, name`.
  bool is_selected = false;
  Destination destination;
  /// The words around it.
  std::string phrase;
  /// How many items come before it in its SELECT, if it is selected.
  std::size_t place = 0;
};

/// The sentence that refuses a program for a fault, and says how to vouch for it.
std::string obstacle_from(const Program& program, const std::string& fault);

class ProgramUses {
 public:
  /// `catalog` has every table.
  ProgramUses(const LiveSchema& catalog, const Migration& migration, sql::Dialect dialect);

  std::vector<ProgramUse> in(const Program& program) const;

  /// Makes each of the view's `columns` that is a key count as that key, in later texts. Returns
  /// whether there was one that was not known.
  bool add_view(const TableName& name, const Strings& columns, const Program& query);

  /// Why the program may fail, or do something else, once the twins of a v7, a v4 or a uuid have
  /// replaced their columns. Empty if there is no reason, or --checked names it.
  std::string obstacle_in(const Program& program) const;
  /// That reason alone, from uses that have been read already.
  std::string fault_among(const std::vector<ProgramUse>& uses) const;
  bool is_checked(const Program& program) const;

 private:
  bool is_twin(const Column& column) const;

  const LiveSchema& catalog_;
  const Migration& migration_;
  sql::Dialect dialect_;
  /// By their names in lower case.
  std::multimap<std::string, const Table*> tables_;
  /// From each column that changes, and from its twin, to the old column.
  std::map<const Column*, ColumnName> changing_;
  /// Each has only its columns that are keys.
  std::map<TableName, Table> views_;
};

}  // namespace idmill::db::migrate
