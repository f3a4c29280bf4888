#include "db/migrate/postgresql/definition.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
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

bool spells(std::string_view token, const std::string& name) {
  return token == quote(name) || token == shown(name);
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
      if (spells(at(i), column)) {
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

std::string in_tablespace(std::string_view shape, const std::string& tablespace) {
  if (tablespace.empty()) {
    return std::string(shape);
  }
  const std::size_t where = find_keyword(shape, "WHERE");
  return std::string(shape.substr(0, where)) + " TABLESPACE " + quote(tablespace) + " " +
         std::string(shape.substr(where));
}

std::optional<std::string> on_twins(std::string_view definition, const Words& twins, Target kind) {
  const ColumnUses uses(definition, twins);
  std::string rewritten;
  std::size_t copied = 0;
  for (std::ptrdiff_t i = 0; i < uses.size(); ++i) {
    const std::string* twin = uses.twin_at(i);
    if (!twin) {
      continue;
    }
    if (kind != Target::bigint && !uses.keeps_meaning(i)) {
      return std::nullopt;
    }
    const std::size_t start = offset_in(definition, uses.at(i));
    rewritten.append(definition.substr(copied, start - copied)).append(quote(*twin));
    copied = start + uses.at(i).size();
  }
  return rewritten.append(definition.substr(copied));
}

std::string without_narrowing(const std::string& value, const std::string& type) {
  const std::string cast = ")::" + type;
  return value.starts_with("(nextval(") && value.ends_with("::regclass)" + cast)
             ? value.substr(1, value.size() - 1 - cast.size())
             : value;
}

std::string as_it_was(const std::string& definition, const Strings& former) {
  const auto bare = [](std::string_view text) {
    Tokens tokens = tokenize(text);
    std::erase_if(tokens, [](auto token) { return is_one_of(token, {"(", ")", "::", "bigint"}); });
    return tokens;
  };
  const Tokens wanted = bare(definition);
  // No cast comes before the name of an index or view, and that tells most of them apart.
  const std::string_view start =
      std::string_view(definition).substr(0, definition.find_first_of("(\n"));
  const auto found = std::ranges::find_if(former, [&](const std::string& other) {
    return other.starts_with(start) && bare(other) == wanted;
  });
  return found == former.end() ? definition : *found;
}

std::string without_text_casts(std::string_view definition, const Words& columns) {
  const Tokens tokens = tokenize(definition);
  const auto at = [&](std::size_t i) { return i < tokens.size() ? tokens[i] : ""; };
  // The column of "(a.b)::text" or "(b)::text" that starts here, and the token after it all.
  const auto cast_at = [&](std::size_t open) -> std::pair<std::string_view, std::size_t> {
    const std::size_t last = at(open + 2) == "." ? open + 3 : open + 1;
    const bool is_cast =
        at(open) == "(" && at(last + 1) == ")" && at(last + 2) == "::" && at(last + 3) == "text" &&
        std::ranges::any_of(columns,
                            [&](const auto& column) { return spells(at(last), column.first); });
    return {is_cast ? std::string_view(tokens[open + 1].begin(), tokens[last].end()) : "",
            last + 4};
  };
  std::string rewritten;
  std::size_t copied = 0;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const auto [left, middle] = cast_at(i);
    const auto [right, end] = cast_at(middle + 1);
    if (at(i - 1) == "(" && !left.empty() && is_one_of(at(middle), {"=", "<>"}) && !right.empty() &&
        at(end) == ")") {
      rewritten.append(definition.substr(copied, offset_in(definition, tokens[i]) - copied));
      rewritten.append(left).append(" ").append(at(middle)).append(" ").append(right);
      copied = offset_in(definition, tokens[end]);
    }
  }
  return rewritten.append(definition.substr(copied));
}

bool is_sign_check(std::string_view definition) {
  const Tokens tokens = tokenize(definition);
  return tokens.size() == 8 && tokens[4] == ">=" && tokens[5] == "0";
}

std::string key_on_twins(const SavedKey& twin, const Words& twins) {
  const std::string_view definition = twin.definition;
  const Tokens tokens = tokenize(definition.substr(find_keyword(definition, "REFERENCES")));
  std::string rewritten = "FOREIGN KEY (" + quote_all(twin.columns) + ") REFERENCES " +
                          quote(twin.parent) + " (" + quote_all(twin.parent_columns) + ")";
  // Only keywords follow, but for the columns of ON DELETE SET NULL (…). A lone one is implied.
  for (auto token = std::ranges::find(tokens, ")") + 1; token < tokens.end(); ++token) {
    const auto column = std::ranges::find_if(
        twins, [&](const Words::value_type& pair) { return spells(*token, pair.first); });
    if (*token == "(" && twin.columns.size() == 1) {
      token += 2;
    } else {
      rewritten.append(" ").append(column == twins.end() ? *token : quote(column->second));
    }
  }
  return rewritten;
}

std::string with_relations(std::string_view query, const std::map<TableName, std::string>& others) {
  const Tokens tokens = tokenize(query);
  std::string rewritten;
  std::size_t copied = 0;
  for (std::size_t i = 1; i + 2 < tokens.size(); ++i) {
    if (tokens[i + 1] != "." || !is_one_of(tokens[i - 1], {"FROM", "JOIN", "ONLY", "(", ","}) ||
        (i + 3 < tokens.size() && tokens[i + 3] == "(")) {
      continue;
    }
    const auto other = std::ranges::find_if(others, [&](const auto& entry) {
      return spells(tokens[i], entry.first.schema) && spells(tokens[i + 2], entry.first.name);
    });
    if (other != others.end()) {
      rewritten.append(query.substr(copied, offset_in(query, tokens[i]) - copied));
      rewritten.append(other->second);
      copied = offset_in(query, tokens[i + 2]) + tokens[i + 2].size();
    }
  }
  return rewritten.append(query.substr(copied));
}

std::string trigger_condition(std::string_view trigger) {
  const std::size_t action = find_keyword(trigger, "EXECUTE");
  const std::size_t when = std::min(find_keyword(trigger, "WHEN"), action);
  const Tokens tokens = tokenize(trigger.substr(when, action - when));
  std::string condition;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_one_of(tokens[i], {"old", "new"}) && i + 1 < tokens.size() && tokens[i + 1] == ".") {
      ++i;
    } else {
      condition.append(tokens[i]).append(" ");
    }
  }
  return condition;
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

}  // namespace idmill::db::migrate::postgresql
