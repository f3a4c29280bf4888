#include "db/migrate/postgresql/positional_sql.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "db/sql/lexer.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

constexpr std::size_t most_tokens_quoted = 24;

bool is_keyword(const sql::Token& token, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view one) { return token.is(one); });
}

/// One statement of a text: its tokens from `first` up to `end`.
class StatementReader {
 public:
  StatementReader(const SqlText& source, const sql::Tokens& tokens, const TableNames& moving,
                  std::size_t first, std::size_t end)
      : sql_(source), tokens_(tokens), moving_(moving), first_(first), end_(end) {}

  /// Where the part that goes by position begins, or `end`.
  std::size_t positional_part(ColumnChange change) const {
    if (change == ColumnChange::moved) {
      return any_positional_part();
    }
    for (std::size_t i = first_; i < end_; ++i) {
      if (change == ColumnChange::added ? inserts_moving_star(i) && !inserts_into_moving_table(i)
                                        : builds_row(i) || fills_row_variable(i)) {
        return change == ColumnChange::added ? i : first_;
      }
    }
    return end_;
  }

 private:
  std::size_t any_positional_part() const {
    const bool is_last = end_ + 1 >= tokens_.size();
    if (sql_.ends_with_result && is_last && returns_by_position(first_)) {
      return first_;
    }
    for (std::size_t i = first_; i < end_; ++i) {
      if (inserts_by_position(i) || copies_by_position(i) || builds_row(i) ||
          (tokens_[i].is("return") && tokens_[i + 1].is("query") && returns_by_position(i)) ||
          (tokens_[i].is("return") && returns_built_row(i))) {
        return i;
      }
      if (assigns_by_position(i) || unites_by_position(i) || renames_by_position(i) ||
          spreads_parameter(i)) {
        return first_;
      }
    }
    return end_;
  }

  /// The token after the name, with or without a schema, that starts here.
  std::size_t after_name(std::size_t i) const { return tokens_[i + 1] == "." ? i + 3 : i + 1; }

  bool names_moving_table(std::size_t i) const {
    const bool qualified = tokens_[i + 1] == ".";
    return std::ranges::any_of(moving_, [&](const TableName& table) {
      return tokens_[qualified ? i + 2 : i].names(table.name) &&
             (!qualified || tokens_[i].names(table.schema));
    });
  }

  /// Whether the statement reads or writes the table named here, and its columns move.
  bool is_moving_source(std::size_t i) const {
    return (is_keyword(tokens_[i - 1], {"from", "join", "only", "using", "update", "into"}) ||
            tokens_[i - 1] == ",") &&
           names_moving_table(i);
  }

  /// The name that the statement has for the table named here, unless a keyword follows that.
  std::size_t alias_of(std::size_t i) const {
    return after_name(i) + (tokens_[after_name(i)].is("as") ? 1 : 0);
  }

  /// Whether a variable or a parameter is declared with a type that the test accepts.
  template <class Test>
  bool is_declared(const sql::Token& variable, Test accepts) const {
    for (std::size_t i = 0; i < first_; ++i) {
      const bool starts = i == 0 || tokens_[i - 1].is_one_of({";", ","}) ||
                          is_keyword(tokens_[i - 1], {"declare", "in", "out", "inout"});
      if (starts && tokens_[i].names(variable.name()) && accepts(i + 1)) {
        return true;
      }
    }
    return false;
  }

  /// As in `o orders` and `o orders%ROWTYPE`, but not `o orders.id%TYPE`.
  bool holds_moving_row(const sql::Token& variable) const {
    return (sql_.has_moving_rows && is_keyword(variable, {"new", "old"})) ||
           is_declared(variable, [&](std::size_t type) { return names_moving_table(type); });
  }

  /// Whether this stands for all of a row's columns, as in SELECT *, o.* and TABLE orders.
  bool is_star(std::size_t i) const {
    if (tokens_[i].is("table")) {
      return i == first_ || !is_keyword(tokens_[i - 1], {"alter", "create", "drop", "lock", "on",
                                                         "temp", "temporary", "truncate"});
    }
    return tokens_[i] == "*" &&
           (tokens_[i - 1].is_one_of({".", ","}) ||
            is_keyword(tokens_[i - 1], {"select", "distinct", "all", "returning"}) ||
            (tokens_[i - 1] == ")" && (tokens_[i + 1].is("from") || tokens_[i + 1] == ",")));
  }

  /// The first token within the innermost brackets around this one.
  std::size_t start_of_level(std::size_t i) const {
    std::size_t start = i;
    while (start > first_ && tokens_[start - 1].depth >= tokens_[i].depth) {
      --start;
    }
    return start;
  }

  /// The `o` of o.* and (o).*.
  const sql::Token& row_of_star(std::size_t i) const {
    return tokens_[tokens_[i - 2] == ")" ? i - 3 : i - 2];
  }

  /// As a trigger does that runs 'INSERT INTO %I SELECT ($1).*' with NEW.
  bool spreads_parameter(std::size_t i) const {
    return sql_.has_moving_rows && tokens_[i] == "*" && tokens_[i - 1] == "." &&
           row_of_star(i).text.starts_with('$');
  }

  /// Whether this is a star, and among its columns are ones that move.
  bool is_moving_star(std::size_t i) const {
    if (!is_star(i) || tokens_[start_of_level(i) - 2].is("exists")) {
      return false;
    }
    if (tokens_[i].is("table")) {
      return names_moving_table(i + 1);
    }
    const bool qualified = tokens_[i - 1] == ".";
    const sql::Token& row = row_of_star(i);
    if (qualified && holds_moving_row(row)) {
      return true;
    }
    const bool looks_back = qualified || tokens_[i - 1].is("returning");
    for (std::size_t j = looks_back ? start_of_level(i) : i;
         j < end_ && tokens_[j].depth >= tokens_[i].depth; ++j) {
      if (is_moving_source(j) &&
          (!qualified || tokens_[after_name(j) - 1].names(row.name()) ||
           tokens_[alias_of(j)].names(row.name())) &&
          (tokens_[j].depth == tokens_[i].depth || is_in_joined_brackets(j, tokens_[i].depth))) {
        return true;
      }
    }
    return false;
  }

  /// As `orders` is in FROM (orders JOIN items ON …).
  bool is_in_joined_brackets(std::size_t i, int depth) const {
    return tokens_[i].depth == depth + 1 && !tokens_[start_of_level(i)].is("select") &&
           tokens_[start_of_level(i) - 2].is("from");
  }

  /// Whether a star at this depth, between these tokens, gives columns that move. It may take them
  /// from a subquery's.
  bool gives_moving_columns(std::size_t from, std::size_t to, int depth) const {
    bool has_star = false;
    for (std::size_t i = from; i < to; ++i) {
      has_star = has_star || (tokens_[i].depth == depth && is_star(i));
    }
    for (std::size_t i = first_; has_star && i < end_; ++i) {
      const bool is_argument = tokens_[i - 1] == "." && tokens_[i - 3] == "(" &&
                               !tokens_[i - 4].is("values") && tokens_[i - 2] != ")";
      const bool is_beside = tokens_[i].depth == depth && (i < from || i >= to);
      if (!is_argument && !is_beside && is_moving_star(i)) {
        return true;
      }
    }
    return false;
  }

  /// The next of these keywords at the depth of `from`, or the end of that level.
  std::size_t next_of(std::size_t from, std::initializer_list<std::string_view> keywords) const {
    const int depth = tokens_[from].depth;
    std::size_t i = from;
    while (i < end_ && tokens_[i].depth >= depth &&
           (tokens_[i].depth > depth || !is_keyword(tokens_[i], keywords))) {
      ++i;
    }
    return i;
  }

  bool starts_rows(std::size_t i) const {
    return is_keyword(tokens_[i], {"values", "select", "with", "table", "overriding"});
  }

  bool merges_into_moving_table() const {
    for (std::size_t i = first_; i < end_; ++i) {
      if (tokens_[i].is("merge") && tokens_[i + 1].is("into") && names_moving_table(i + 2)) {
        return true;
      }
    }
    return false;
  }

  /// Where the rows of the INSERT that starts here begin, and whether it lists its columns.
  struct Insert {
    std::size_t rows;
    bool has_list;
  };

  std::optional<Insert> insert_at(std::size_t i) const {
    if (!tokens_[i].is("insert")) {
      return std::nullopt;
    }
    std::size_t rows = tokens_[i + 1].is("into") ? after_name(i + 2) : i + 1;
    rows += tokens_[rows].is("as") ? 2U : 0U;
    const bool has_list = tokens_[rows] == "(" && !starts_rows(rows + 1);
    rows = has_list ? tokens_.closing(rows) + 1 : rows;
    if (!starts_rows(rows) && tokens_[rows] != "(") {
      return std::nullopt;
    }
    return Insert{rows, has_list};
  }

  bool inserts_into_moving_table(std::size_t i) const {
    return tokens_[i + 1].is("into") ? names_moving_table(i + 2) : merges_into_moving_table();
  }

  bool inserts_moving_star(std::size_t i) const {
    const std::optional<Insert> insert = insert_at(i);
    if (!insert) {
      return false;
    }
    const bool in_brackets = tokens_[insert->rows] == "(" || tokens_[insert->rows].is("values");
    return gives_moving_columns(insert->rows, next_of(insert->rows, {"returning", "conflict"}),
                                tokens_[i].depth + (in_brackets ? 1 : 0));
  }

  bool inserts_by_position(std::size_t i) const {
    const std::optional<Insert> insert = insert_at(i);
    return (insert && !insert->has_list && inserts_into_moving_table(i)) || inserts_moving_star(i);
  }

  bool copies_by_position(std::size_t i) const {
    if (!tokens_[i].is("copy")) {
      return false;
    }
    const std::size_t table = i + (tokens_[i + 1].is("binary") ? 2 : 1);
    return tokens_[table] == "("
               ? gives_moving_columns(table, tokens_.closing(table), tokens_[i].depth + 1)
               : names_moving_table(table) &&
                     is_keyword(tokens_[after_name(table)], {"from", "to"});
  }

  /// Whether this opens ROW(a) or (a, b), and not a function's arguments.
  bool opens_row(std::size_t open) const {
    const std::size_t close = tokens_.closing(open);
    if (tokens_[open] != "(" || tokens_[open + 1].is("select") || tokens_[close - 1] == "*") {
      return false;
    }
    const sql::Token& before = tokens_[open - 1];
    return before.is("row") ||
           ((!before.is_name() || is_keyword(before, {"select", "return", "next"})) &&
            has_comma(open + 1, close));
  }

  bool has_comma(std::size_t from, std::size_t to) const {
    for (std::size_t i = from; i < to; ++i) {
      if (tokens_[i] == "," && tokens_[i].depth == tokens_[from].depth) {
        return true;
      }
    }
    return false;
  }

  /// As in ROW(a, b)::orders, CAST((a, b) AS orders) and o := (a, b).
  bool builds_row(std::size_t i) const {
    const std::size_t open = tokens_[i].is("row") ? i + 1 : i;
    if (!opens_row(open)) {
      return false;
    }
    const std::size_t after = tokens_.closing(open) + 1;
    const bool is_cast =
        tokens_[after] == "::" || (tokens_[after].is("as") && tokens_[i - 2].is("cast"));
    return (is_cast && names_moving_table(after + 1)) ||
           (tokens_[i - 1].is_one_of({":=", "="}) && holds_moving_row(tokens_[i - 2]) &&
            tokens_[i - 3] != ".");
  }

  bool returns_built_row(std::size_t i) const {
    const std::size_t value = i + (tokens_[i + 1].is("next") ? 2 : 1);
    return sql_.receiver == Receiver::moving_row &&
           opens_row(value + (tokens_[value].is("row") ? 1 : 0));
  }

  /// Whether the query that follows gives its columns in another order than the receiver will take.
  bool fills_by_position(std::size_t query, Receiver receiver) const {
    const std::size_t list = next_of(query, {"returning"}) < end_
                                 ? next_of(query, {"returning"})
                                 : next_of(query, {"select", "table", "values"});
    if (receiver == Receiver::none || list >= end_) {
      return false;
    }
    const std::size_t list_end = next_of(list, {"from", "into"});
    const bool moves = gives_moving_columns(list, list_end, tokens_[query].depth);
    if (receiver == Receiver::fixed_columns) {
      return moves;
    }
    // The rows of a function that the query calls are judged there.
    const std::size_t from = next_of(list, {"from"}) + 1;
    const bool is_of_other_table =
        is_star(list_end - 1) && !moves && from < end_ && tokens_[after_name(from)] != "(";
    return has_comma(list, list_end) || is_of_other_table || tokens_[list].is("values");
  }

  bool returns_by_position(std::size_t query) const {
    return fills_by_position(query, sql_.receiver);
  }

  /// The first variable of SELECT … INTO a, b or FOR a IN SELECT …, and where the query starts.
  struct Assignment {
    std::size_t target;
    std::size_t query;
    /// The variable takes all the columns.
    bool is_whole;
  };

  std::optional<Assignment> assignment_at(std::size_t i) const {
    const bool is_into = tokens_[i].is("into") && !is_keyword(tokens_[i - 1], {"insert", "merge"});
    const bool is_loop = tokens_[i].is("for") && (tokens_[i + 2].is("in") || tokens_[i + 2] == ",");
    if (!is_into && !is_loop) {
      return std::nullopt;
    }
    const std::size_t target = i + (tokens_[i + 1].is("strict") ? 2 : 1);
    return Assignment{target, is_loop ? i : start_of_level(i),
                      !tokens_[target + 1].is_one_of({",", "."})};
  }

  bool fills_row_variable(std::size_t i) const {
    const std::optional<Assignment> found = assignment_at(i);
    return found && found->is_whole && holds_moving_row(tokens_[found->target]) &&
           fills_by_position(found->query, Receiver::moving_row);
  }

  bool assigns_by_position(std::size_t i) const {
    const std::optional<Assignment> found = assignment_at(i);
    if (!found || (found->is_whole && holds_moving_row(tokens_[found->target]))) {
      return fills_row_variable(i);
    }
    const bool has_shape =
        !found->is_whole || is_declared(tokens_[found->target], [&](std::size_t type) {
          return tokens_[type].is_name() && !tokens_[type].is("record");
        });
    return has_shape && fills_by_position(found->query, Receiver::fixed_columns);
  }

  bool unites_by_position(std::size_t i) const {
    return is_keyword(tokens_[i], {"union", "intersect", "except"}) &&
           gives_moving_columns(start_of_level(i), next_of(i, {}), tokens_[i].depth);
  }

  /// As in FROM orders AS o (a, b).
  bool renames_by_position(std::size_t i) const {
    return is_keyword(tokens_[i - 1], {"from", "join"}) && names_moving_table(i) &&
           tokens_[alias_of(i) + 1] == "(" && tokens_[alias_of(i)].is_name() &&
           !is_keyword(tokens_[alias_of(i)], {"where", "join", "on", "using", "union", "intersect",
                                              "except", "limit", "offset", "having", "returning"});
  }

  const SqlText& sql_;
  const sql::Tokens& tokens_;
  const TableNames& moving_;
  const std::size_t first_;
  const std::size_t end_;
};

/// The tokens on one line, without what follows the first few.
std::string excerpt_of(const sql::Tokens& tokens, std::size_t first, std::size_t end) {
  std::string excerpt;
  for (std::size_t i = first; i < std::min(end, first + most_tokens_quoted); ++i) {
    excerpt.append(i > first && tokens[i].start > tokens[i - 1].end() ? " " : "")
        .append(tokens[i].kind == sql::Token::Kind::string ? "'…'" : tokens[i].text);
  }
  return excerpt + (end > first + most_tokens_quoted ? " …" : "");
}

/// What stands between a string's quotes. Escapes stay, as they are no part of a keyword or a name.
std::string inside_of(std::string_view string) {
  const std::size_t open = string.find(string[0] == '$' ? '$' : '\'', string[0] == '$' ? 1 : 0) + 1;
  const std::size_t close = string[0] == '$' ? open : 1;
  return std::string(string.substr(open, string.size() - std::min(string.size(), open + close)));
}

}  // namespace

std::string positional_statement(const SqlText& source, const TableNames& moving,
                                 ColumnChange change) {
  std::vector<SqlText> pending{source};
  while (!pending.empty()) {
    const SqlText text = pending.back();
    pending.pop_back();
    const sql::Tokens tokens(text.text, sql::Dialect::postgresql);
    for (std::size_t first = 0, end = 0; first < tokens.size(); first = ++end) {
      for (; end < tokens.size() && tokens[end] != ";" && !tokens[end].is("loop"); ++end) {
        if (text.runs_strings && tokens[end].kind == sql::Token::Kind::string) {
          const bool is_result = tokens[end - 1].is("execute") && tokens[end - 2].is("query");
          pending.push_back(
              {inside_of(tokens[end].text), text.receiver, is_result, text.has_moving_rows, true});
        }
      }
      const std::size_t part =
          StatementReader(text, tokens, moving, first, end).positional_part(change);
      if (part < end) {
        return excerpt_of(tokens, part, end);
      }
    }
  }
  return {};
}

}  // namespace idmill::db::migrate::postgresql
