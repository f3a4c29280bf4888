#pragma once

// Resolves the names in a program's text to the columns that a migration changes.

#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "db/migrate/survey/program_uses.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate {

bool is_any(const sql::Token& token, std::initializer_list<std::string_view> keywords);

class ProgramNames {
 public:
  struct Known {
    const schema::Schema& schema;
    /// By their names in lower case.
    const std::multimap<std::string, const Table*>& tables;
    const std::map<const Column*, ColumnName>& changing;
  };

  struct Mention {
    /// Its first token, which may be a qualifier.
    std::size_t first;
    const Column* column;
    /// The name cannot also be that of a column which stays, or of a key of another table.
    bool is_sure;
  };

  ProgramNames(const Known& known, const Program& program, sql::Dialect dialect);

  const sql::Tokens& tokens() const { return tokens_; }
  /// By their last tokens.
  const std::map<std::size_t, Mention>& mentions() const { return mentions_; }
  /// The changing columns that its strings name, if it builds statements.
  std::vector<const Column*> columns_in_strings() const;
  /// Whether the name that ends at this token is surely a key's, or that of a variable for one.
  bool is_key(std::size_t last) const;

  /// In lower case. Empty if the token is no name.
  std::string name_at(std::size_t i) const;
  /// The two ends of a dotted name.
  std::size_t first_of(std::size_t last) const;
  std::size_t last_of(std::size_t first) const;

 private:
  using Tables = std::set<const Table*>;

  void note_table(std::size_t i);
  /// A parameter or a variable is declared as its name, and then its type.
  void note_variable(std::size_t i);
  static std::vector<const Column*> columns_among(const Tables& tables, const std::string& name);
  std::vector<const Column*> changing_among(const Tables& tables, const std::string& name) const;
  /// A field of a record or of JSON may be of any table that the text names, or of NEW's.
  Tables tables_of_fields();
  /// A bare name is of a table in its statement.
  Tables tables_for(std::size_t i);
  /// A variable with a key's %TYPE, and the name of a key as a field of JSON: `row ->> 'id'`.
  void note_indirect_reference(std::size_t i);
  void note_reference(std::size_t i);

  Known known_;
  sql::Tokens tokens_;
  /// For each token, how many semicolons come before it.
  std::vector<std::size_t> statement_of_;
  /// The transition tables.
  std::multimap<std::string, const Table*> own_tables_;
  Tables named_;
  std::map<std::size_t, Tables> named_in_statement_;
  /// The tables that each name, alias, NEW or OLD may mean.
  std::map<std::string, Tables> qualifiers_;
  std::set<std::string> key_variables_;
  std::set<std::string> other_variables_;
  std::map<std::string, const Column*> like_keys_;
  std::map<std::size_t, Mention> mentions_;
};

}  // namespace idmill::db::migrate
