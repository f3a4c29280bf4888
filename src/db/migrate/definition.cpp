#include "db/migrate/definition.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

namespace idmill::db::migrate {
namespace {

/// Views into the definition.
using Tokens = std::vector<std::string_view>;

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

bool is_operator_character(char c) {
  return std::string_view("+-*/<>=~!@#%^&|`?:").find(c) != std::string_view::npos;
}

std::size_t token_size(std::string_view text) {
  const char first = text.front();
  if (first == '"' || first == '\'') {
    std::size_t end = 0;
    while (end < text.size() && text[end] == first) {
      end = std::min(text.find(first, end + 1), text.size() - 1) + 1;
    }
    return end;
  }
  const auto belongs = is_word_character(first) ? is_word_character : is_operator_character;
  const auto size = std::ranges::find_if_not(text, belongs) - text.begin();
  return std::max<std::size_t>(static_cast<std::size_t>(size), 1);
}

Tokens tokenize(std::string_view text) {
  Tokens tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_size(text));
    if (token != " " && token != "\n") {
      tokens.push_back(token);
    }
    text.remove_prefix(token.size());
  }
  return tokens;
}

std::size_t offset_in(std::string_view text, std::string_view token) {
  return static_cast<std::size_t>(token.data() - text.data());
}

/// Where the first such keyword starts, outside names and strings; the end when there is none.
std::size_t find_keyword(std::string_view text, std::string_view keyword) {
  const Tokens tokens = tokenize(text);
  const auto found = std::ranges::find(tokens, keyword);
  return found == tokens.end() ? text.size() : offset_in(text, *found);
}

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

/// Judges each use of an integer column by the tokens around it.
class ColumnUses {
 public:
  ColumnUses(std::string_view definition, const Words& twins)
      : tokens_(tokenize(definition)), twins_(twins) {}

  std::ptrdiff_t size() const { return std::ssize(tokens_); }

  std::string_view at(std::ptrdiff_t i) const {
    return i >= 0 && i < size() ? tokens_[static_cast<std::size_t>(i)] : "";
  }

  /// Null unless the token is one of the columns, and not a type or function of the same name.
  const std::string* twin_at(std::ptrdiff_t i) const {
    if (is_one_of(at(i - 1), {".", "::", "USING", "COLLATE"}) || is_one_of(at(i + 1), {".", "("})) {
      return nullptr;
    }
    for (const auto& [column, twin] : twins_) {
      if (at(i) == quote(column) || at(i) == shown(column)) {
        return &twin;
      }
    }
    return nullptr;
  }

  bool keeps_meaning(std::ptrdiff_t i) const {
    return is_list_item(i) || reads(i - 1, {"(", "", "IS", "NULL"}) ||
           reads(i - 1, {"(", "", "IS", "NOT", "NULL"}) || compares_twins(i - 1) ||
           compares_twins(i - 3) || compares_twins(i - 5);
  }

 private:
  /// An empty word stands for any of the columns.
  bool reads(std::ptrdiff_t i, std::initializer_list<std::string_view> pattern) const {
    return std::ranges::all_of(pattern, [&](std::string_view word) {
      const std::ptrdiff_t here = i++;
      return word.empty() ? twin_at(here) != nullptr : at(here) == word;
    });
  }

  bool compares_twins(std::ptrdiff_t i) const {
    return reads(i, {"(", "", "=", "", ")"}) || reads(i, {"(", "", "<>", "", ")"}) ||
           reads(i, {"(", "", "IS", "DISTINCT", "FROM", "", ")"});
  }

  /// A whole column of an index or key, or an argument of a function that only counts NULLs.
  bool is_list_item(std::ptrdiff_t i) const {
    if (!is_one_of(at(i - 1), {"(", ","}) || !is_one_of(at(i + 1), {")", ",", "DESC", "NULLS"})) {
      return false;
    }
    std::ptrdiff_t open = i;
    for (int depth = 1; depth > 0 && open > 0;) {
      const std::string_view token = at(--open);
      depth += static_cast<int>(is_one_of(token, {")", "]"}));
      depth -= static_cast<int>(is_one_of(token, {"(", "["}));
    }
    return at(open - 2) == "USING" ||
           is_one_of(at(open - 1),
                     {"INCLUDE", "KEY", "UNIQUE", "DISTINCT", "num_nulls", "num_nonnulls"});
  }

  Tokens tokens_;
  const Words& twins_;
};

}  // namespace

std::string index_shape(std::string_view definition) {
  return std::string(definition.substr(find_keyword(definition, "USING")));
}

std::optional<std::string> on_twins(std::string_view definition, const Words& twins) {
  const ColumnUses uses(definition, twins);
  std::string rewritten;
  std::size_t copied = 0;
  for (std::ptrdiff_t i = 0; i < uses.size(); ++i) {
    const std::string* twin = uses.twin_at(i);
    if (!twin) {
      continue;
    }
    if (!uses.keeps_meaning(i)) {
      return std::nullopt;
    }
    const std::size_t start = offset_in(definition, uses.at(i));
    rewritten.append(definition.substr(copied, start - copied)).append(quote(*twin));
    copied = start + uses.at(i).size();
  }
  return rewritten.append(definition.substr(copied));
}

std::string foreign_key_between(std::string_view definition, std::string_view column,
                                const Table& parent, std::string_view parent_column) {
  const Tokens tokens = tokenize(definition.substr(find_keyword(definition, "REFERENCES")));
  std::string rewritten = "FOREIGN KEY (" + quote(column) + ") REFERENCES " + parent.sql() + " (" +
                          quote(parent_column) + ")";
  // Only keywords follow, but for the column of ON DELETE SET NULL (column), which is implied.
  for (auto token = std::ranges::find(tokens, ")") + 1; token < tokens.end(); ++token) {
    if (*token == "(") {
      token += 2;
    } else {
      rewritten.append(" ").append(*token);
    }
  }
  return rewritten;
}

std::string without_not_valid(std::string definition) {
  constexpr std::string_view suffix = " NOT VALID";
  if (definition.ends_with(suffix)) {
    definition.resize(definition.size() - suffix.size());
  }
  return definition;
}

std::string with_condition(std::string_view trigger, std::string_view condition) {
  const std::size_t action = find_keyword(trigger, "EXECUTE");
  const std::size_t when = std::min(find_keyword(trigger, "WHEN"), action);
  std::string guarded = std::string(trigger.substr(0, when)) + "WHEN (" + std::string(condition);
  if (when < action) {
    const std::size_t start = when + std::string_view("WHEN ").size();
    guarded.append(" AND ").append(trigger.substr(start, action - start));
  }
  return guarded.append(") ").append(trigger.substr(action));
}

std::optional<std::string> without_condition(std::string trigger, const std::string& condition) {
  // Another migration may have put its own condition in front.
  for (const std::string& part :
       {condition + " AND ", " AND " + condition, "WHEN (" + condition + ") "}) {
    if (const std::size_t start = trigger.find(part); start != std::string::npos) {
      return trigger.erase(start, part.size());
    }
  }
  return std::nullopt;
}

}  // namespace idmill::db::migrate
