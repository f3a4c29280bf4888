#include "db/migrate/steps/script.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>
#include <span>

#include "db/migrate/model/refusal.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate {
namespace {

using StatementTokens = std::span<const sql::Token>;

bool is_any_keyword(const sql::Token& token, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view word) { return token.is(word); });
}

/// The semicolon that ends the statement, or size(). A function's BEGIN ATOMIC holds others.
std::size_t end_of_statement(const sql::Tokens& tokens, std::size_t first) {
  int open_blocks = 0;
  std::size_t i = first;
  for (; i < tokens.size() && (tokens[i] != ";" || tokens[i].depth > 0 || open_blocks > 0); ++i) {
    if ((i > first && tokens[i].is("BEGIN") && tokens[i + 1].is("ATOMIC")) ||
        (open_blocks > 0 && tokens[i].is("CASE"))) {
      ++open_blocks;
    } else if (open_blocks > 0 && tokens[i].is("END")) {
      --open_blocks;
    }
  }
  return i;
}

bool controls_transaction(StatementTokens words) {
  return is_any_keyword(words[0], {"BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT",
                                   "SAVEPOINT", "RELEASE"}) ||
         (words.size() > 1 && is_any_keyword(words[0], {"PREPARE", "SET"}) &&
          words[1].is("TRANSACTION"));
}

/// Whether it is one of these keywords, with no option after it.
bool is_plain(StatementTokens words, std::initializer_list<std::string_view> keywords) {
  return is_any_keyword(words[0], keywords) &&
         (words.size() == 1 ||
          (words.size() == 2 && is_any_keyword(words[1], {"TRANSACTION", "WORK"})));
}

/// As the server reads it: in lower case, unless it is in quotes.
std::string folded_name(const sql::Token& token) {
  std::string name = token.name();
  for (char& c : name) {
    const bool folds = token.kind == sql::Token::Kind::word && c >= 'A' && c <= 'Z';
    c = folds ? static_cast<char>(std::tolower(c)) : c;
  }
  return name;
}

class ScriptReader {
 public:
  explicit ScriptReader(std::string_view text)
      : text_(text), tokens_(text, sql::Dialect::postgresql) {}

  Script read() {
    std::size_t start = 0;
    for (std::size_t first = 0; first < tokens_.size();) {
      const std::size_t end = end_of_statement(tokens_, first);
      if (end > first) {
        take({&tokens_[first], end - first}, text_.substr(start, tokens_[end].start - start));
      }
      start = tokens_[end].end();
      first = end + 1;
    }
    // The server judges what is left: a comment that never ends may hide statements.
    if (text_.find("/*", start) != std::string_view::npos) {
      script_.statements.push_back({std::string(text_.substr(start)), line_at(start)});
    }
    if (begun_at_) {
      reject(*begun_at_, "this BEGIN has no COMMIT. Is the file cut short?");
    }
    return script_;
  }

 private:
  /// Call it with offsets that do not decrease.
  std::size_t line_at(std::size_t offset) {
    for (; counted_ < offset; ++counted_) {
      const std::string_view rest = text_.substr(counted_);
      line_ += rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n")) ? 1U : 0U;
    }
    return line_;
  }

  [[noreturn]] static void reject(std::size_t line, const std::string& reason) {
    refuse(Code::bad_script, "cannot run the script, so nothing was changed",
           {"line " + std::to_string(line) + ": " + reason});
  }

  void take(StatementTokens words, std::string_view sql) {
    const std::size_t line = line_at(words[0].start);
    if (const auto slash = std::ranges::find(words, "\\", &sql::Token::text);
        slash != words.end()) {
      reject(line_at(slash->start), "a backslash begins a command of psql's, and is not SQL");
    }
    if (!begun_at_ && is_plain(words, {"BEGIN", "START"})) {
      begun_at_ = line;
    } else if (begun_at_ && is_plain(words, {"COMMIT", "END"})) {
      begun_at_.reset();
    } else if (controls_transaction(words)) {
      reject(line,
             "`alter` runs all in one transaction, so the script may not control it. Only a plain "
             "BEGIN with its COMMIT is allowed");
    } else {
      script_.statements.push_back({std::string(sql), line});
      note_names(words);
    }
  }

  void note_names(StatementTokens words) {
    if (!is_any_keyword(words[0], {"ALTER", "DROP"})) {
      return;
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
      const bool referred_to = words[i - 1].is("REFERENCES") ||
                               (i > 3 && words[i - 1] == "." && words[i - 3].is("REFERENCES"));
      if (words[i].is_name() && !referred_to) {
        add_once(script_.altered_names, folded_name(words[i]));
      }
    }
  }

  std::string_view text_;
  sql::Tokens tokens_;
  Script script_;
  /// The line of a BEGIN that awaits its COMMIT.
  std::optional<std::size_t> begun_at_;
  std::size_t line_ = 1;
  std::size_t counted_ = 0;
};

}  // namespace

Script read_script(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    refuse(Code::bad_script, "the script is empty: `alter` reads SQL from standard input");
  }
  if (text.find('\0') != std::string_view::npos) {
    refuse(Code::bad_script, "the script holds a null character: save it as UTF-8");
  }
  return ScriptReader(text).read();
}

}  // namespace idmill::db::migrate
