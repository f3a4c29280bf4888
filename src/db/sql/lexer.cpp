#include "db/sql/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "analysis/column_names.hpp"

namespace idmill::db::sql {
namespace {

using detail::same_name;
using TokenKind = Token::Kind;

struct Syntax {
  std::string_view name_quotes;
  std::string_view string_quotes;
  /// The quotes within which a backslash escapes.
  std::string_view escaping_quotes;
  /// A run of these is one symbol, such as ">=".
  std::string_view operator_characters;
};

/// By dialect. MySQL's double quotes hold a name or a string, as its sql_mode has it.
constexpr auto syntaxes = std::to_array<Syntax>({
    {"\"", "'", "", "+-*/<>=~!@#%^&|`?:"},
    {"`\"", "'", "'\"", "<>=!"},
    {"\"`[", "'", "", "<>=!"},
    {"`\"", "", "", ""},
});

bool is_among(std::string_view characters, char c) {
  return characters.find(c) != std::string_view::npos;
}

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte > 127;
}

/// The size of the text up to and with `closing`, or all of it.
std::size_t size_through(std::string_view text, std::string_view closing, std::size_t from) {
  const std::size_t found = text.find(closing, from);
  return found == std::string_view::npos ? text.size() : found + closing.size();
}

/// PostgreSQL's comments nest.
std::size_t nested_comment_size(std::string_view text) {
  std::size_t size = 2;
  for (int open = 1; open > 0 && size < text.size(); ++size) {
    const std::string_view pair = text.substr(size, 2);
    if (pair == "/*" || pair == "*/") {
      open += pair == "/*" ? 1 : -1;
      ++size;
    }
  }
  return size;
}

/// Zero unless the text starts with a blank or a comment. MySQL runs what stands in /*! … */.
std::size_t skipped_size(std::string_view text, Dialect dialect) {
  if (std::isspace(static_cast<unsigned char>(text[0])) != 0) {
    return 1;
  }
  const bool mysql = dialect == Dialect::mysql;
  if (dialect == Dialect::option ||
      (mysql && (text.starts_with("/*!") || text.starts_with("/*M!")))) {
    return 0;
  }
  if (dialect == Dialect::postgresql && (text.starts_with("--") || text.starts_with("/*"))) {
    return text[0] == '/' ? nested_comment_size(text)
                          : std::min(text.find_first_of("\r\n"), text.size());
  }
  const bool dashes = text.starts_with("--") && (!mysql || text.find_first_of(" \t\r\n") == 2);
  if (dashes || (mysql && text[0] == '#')) {
    return size_through(text, "\n", 1);
  }
  return text.starts_with("/*") ? size_through(text, "*/", 2) : 0;
}

/// A doubled quote stands for itself.
std::size_t quoted_size(std::string_view text, bool backslash_escapes) {
  const char closing = text[0] == '[' ? ']' : text[0];
  for (std::size_t i = 1; i < text.size(); ++i) {
    if ((backslash_escapes && text[i] == '\\') ||
        (text[i] == closing && text.substr(i + 1).starts_with(text[0]))) {
      ++i;
    } else if (text[i] == closing) {
      return i + 1;
    }
  }
  return text.size();
}

/// Zero unless the text starts with E'…' or $tag$…$tag$.
std::size_t postgresql_string_size(std::string_view text) {
  if (text.starts_with("E'") || text.starts_with("e'")) {
    return 1 + quoted_size(text.substr(1), true);
  }
  const std::string_view tag = text.substr(0, text[0] == '$' ? size_through(text, "$", 1) : 0);
  const bool is_tag =
      tag.size() > 1 && tag.ends_with('$') && std::ranges::all_of(tag, is_word_character);
  return is_tag ? size_through(text, tag, tag.size()) : 0;
}

std::pair<TokenKind, std::size_t> first_token(std::string_view text, Dialect dialect) {
  const Syntax& syntax = syntaxes.at(static_cast<std::size_t>(dialect));
  if (const std::size_t size = dialect == Dialect::postgresql ? postgresql_string_size(text) : 0;
      size != 0) {
    return {TokenKind::string, size};
  }
  const bool quotes_name = is_among(syntax.name_quotes, text[0]);
  if (quotes_name || is_among(syntax.string_quotes, text[0])) {
    return {quotes_name ? TokenKind::quoted_name : TokenKind::string,
            quoted_size(text, is_among(syntax.escaping_quotes, text[0]))};
  }
  if (is_word_character(text[0])) {
    const auto size = std::ranges::find_if_not(text, is_word_character) - text.begin();
    return {TokenKind::word, static_cast<std::size_t>(size)};
  }
  // A comment may begin in the midst of a run.
  const std::string_view run = text.substr(0, text.find_first_not_of(syntax.operator_characters));
  const std::size_t size = std::min({run.size(), run.find("--"), run.find("/*")});
  return {TokenKind::symbol, std::max<std::size_t>(size, 1)};
}

}  // namespace

std::string Token::name() const {
  if (kind != Kind::quoted_name) {
    return std::string(text);
  }
  std::string unquoted;
  for (std::size_t i = 1; i + 1 < text.size();
       i += text[i] == text[0] && text[0] != '[' ? 2U : 1U) {
    unquoted += text[i];
  }
  return unquoted;
}

bool Token::names(std::string_view wanted) const {
  return kind == Kind::quoted_name ? same_name(name(), wanted) : is(wanted);
}

bool Token::is(std::string_view keyword) const {
  return kind == Kind::word && same_name(text, keyword);
}

bool Token::is_one_of(std::initializer_list<std::string_view> choices) const {
  return std::ranges::find(choices, text) != choices.end();
}

Token Lexer::next() {
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    if (const std::size_t skipped = skipped_size(rest, dialect_); skipped != 0) {
      at_ += skipped;
      continue;
    }
    const auto [kind, size] = first_token(rest, dialect_);
    depth_ -= rest[0] == ')' ? 1 : 0;
    const Token token{kind, rest.substr(0, size), at_, depth_};
    depth_ += rest[0] == '(' ? 1 : 0;
    at_ += size;
    return token;
  }
  return {.start = text_.size()};
}

Tokens::Tokens(std::string_view text, Dialect dialect)
    : text_(text), dialect_(dialect), none_{.start = text.size()} {
  Lexer lexer(text, dialect);
  for (Token token = lexer.next(); token.kind != TokenKind::none; token = lexer.next()) {
    tokens_.push_back(token);
  }
}

std::size_t Tokens::find(std::string_view phrase, std::size_t from) const {
  const Tokens wanted(phrase, dialect_);
  for (std::size_t i = from; i < size(); ++i) {
    std::size_t matched = 0;
    while (matched < wanted.size() && (*this)[i + matched] == wanted[matched].text) {
      ++matched;
    }
    if (matched == wanted.size() && tokens_[i].depth == 0) {
      return i;
    }
  }
  return size();
}

std::size_t Tokens::closing(std::size_t open) const {
  if (open >= size()) {
    return size();
  }
  std::size_t close = open + 1;
  while (close < size() && tokens_[close].depth > tokens_[open].depth) {
    ++close;
  }
  return std::min(close, size());
}

std::string_view Tokens::span(std::size_t first, std::size_t last) const {
  return text_.substr(0, (*this)[last].end()).substr((*this)[first].start);
}

bool Tokens::has_name(std::string_view name) const {
  return std::ranges::any_of(tokens_, [&](const Token& token) { return token.names(name); });
}

bool Tokens::has_field(std::string_view qualifier, std::string_view name) const {
  for (std::size_t i = 0; i + 2 < size(); ++i) {
    if (tokens_[i + 1] == "." && tokens_[i].names(qualifier) && tokens_[i + 2].names(name)) {
      return true;
    }
  }
  return false;
}

void Tokens::replace(std::size_t first, std::size_t last, std::string_view replacement) {
  rewritten_.append(before(first).substr(copied_)).append(replacement);
  copied_ = (*this)[last].end();
}

}  // namespace idmill::db::sql
