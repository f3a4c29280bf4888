#include "idmill/find.hpp"

#include <algorithm>
#include <array>

#include "analysis/symbols.hpp"
#include "idmill/ulid.hpp"

namespace idmill {
namespace {

constexpr std::size_t longest_type_prefix = 63;
constexpr std::size_t longest_colour_code = 24;
/// More than any id, with the byte after it.
constexpr std::size_t find_lookahead = 128;

constexpr auto url_symbol_table = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < 128; ++c) {
    table[c] = detail::is_url_symbol(static_cast<char>(c));
  }
  return table;
}();

bool is_run_byte(char c) noexcept { return url_symbol_table[static_cast<unsigned char>(c)]; }
bool is_word_byte(char c) noexcept { return is_run_byte(c) && c != '-'; }

/// Where the next 26 URL-safe symbols in a row start; every id has as many. Looking from the far
/// end first skips most of ordinary text unread.
std::size_t next_long_run(std::string_view text, std::size_t at) noexcept {
  while (at + Ulid::text_size <= text.size()) {
    std::size_t start = at + Ulid::text_size;
    while (start > at && is_run_byte(text[start - 1])) {
      --start;
    }
    if (start == at) {
      return at;
    }
    at = start;
  }
  return text.size();
}

bool ends_with_colour_code(std::string_view before) noexcept {
  if (!before.ends_with('m')) {
    return false;
  }
  before = before.substr(before.size() - std::min(before.size(), longest_colour_code));
  before.remove_suffix(1);
  while (!before.empty() && (detail::is_ascii_digit(before.back()) || before.back() == ';')) {
    before.remove_suffix(1);
  }
  return before.ends_with("\x1b[");
}

/// Whether these are the hex digits of an escaped character that ends a token.
bool escapes_separator(std::string_view digits) noexcept {
  int code = 0;
  for (const char digit : digits) {
    const int value = detail::hex_value(digit);
    if (value < 0) {
      return false;
    }
    code = code * 16 + value;
  }
  return code > 0x7f || !is_word_byte(static_cast<char>(code));
}

bool starts_token(std::string_view text, std::size_t at) noexcept {
  if (at == 0 || !is_word_byte(text[at - 1])) {
    return true;
  }
  const char last = text[at - 1];
  if (at >= 2 && text[at - 2] == '\\') {
    return last == 'n' || last == 'r' || last == 't';
  }
  if (at >= 3 && text[at - 3] == '%') {
    return escapes_separator(text.substr(at - 2, 2));
  }
  if (at >= 6 && text[at - 6] == '\\' && text[at - 5] == 'u') {
    return escapes_separator(text.substr(at - 4, 4));
  }
  return last == 'm' && ends_with_colour_code(text.substr(0, at));
}

/// Tries each form at one place in a text.
class IdMatcher {
 public:
  IdMatcher(std::string_view text, std::size_t from, const FindOptions& options) noexcept
      : text_(text), from_(from), options_(options) {}

  /// `at` is where the digits, or a prefix made of letters, would start.
  std::optional<FoundId> match(std::size_t at) const noexcept {
    if (at > from_ && text_[at - 1] == '\\' && text_[at] == 'x') {
      // COPY and JSON double the backslash.
      return match_hex(at - (at > from_ + 1 && text_[at - 2] == '\\' ? 2 : 1), at + 1);
    }
    if (!starts_token(text_, at)) {
      return std::nullopt;
    }
    if (ends_token(at + Uuid::text_size) && text_[at + 8] == '-') {
      return match_uuid(at);
    }
    const std::string_view word = word_at(at);
    if (word.size() == Ulid::text_size) {
      return match_ulid(word);
    }
    if (word.find('_') != std::string_view::npos) {
      return match_type_id(word);
    }
    if (detail::starts_with_caseless(word, "0x")) {
      return match_hex(at, at + 2);
    }
    return options_.bare_hex || options_.form ? match_hex(at, at) : std::nullopt;
  }

 private:
  bool wants(Form form) const noexcept { return options_.form.value_or(form) == form; }

  bool ends_token(std::size_t end) const noexcept {
    return end == text_.size() || (end < text_.size() && !is_word_byte(text_[end]));
  }

  /// Cut short where it is longer than any id.
  std::string_view word_at(std::size_t at) const noexcept {
    const std::string_view rest = text_.substr(at, find_lookahead);
    return {rest.begin(), std::ranges::find_if_not(rest, is_word_byte)};
  }

  FoundId found(std::size_t start, std::size_t end, const Bytes& bytes, Form form) const noexcept {
    return {text_.substr(start, end - start), {Uuid(bytes), form}};
  }

  std::optional<FoundId> match_uuid(std::size_t at) const noexcept {
    Bytes bytes;
    if (!detail::parse_uuid(text_.data() + at, bytes)) {
      return std::nullopt;
    }
    const std::size_t end = at + Uuid::text_size;
    const std::size_t urn = at - detail::urn_prefix.size();
    if (wants(Form::urn) && at >= from_ + detail::urn_prefix.size() &&
        detail::starts_with_caseless(text_.substr(urn), detail::urn_prefix) &&
        starts_token(text_, urn)) {
      return found(urn, end, bytes, Form::urn);
    }
    const bool takes_braces =
        options_.form == Form::braced || (options_.braces && wants(Form::uuid));
    if (takes_braces && at > from_ && text_[at - 1] == '{' && text_.substr(end).starts_with('}')) {
      return found(at - 1, end + 1, bytes, Form::braced);
    }
    return wants(Form::uuid) ? std::optional(found(at, end, bytes, Form::uuid)) : std::nullopt;
  }

  std::optional<FoundId> match_hex(std::size_t start, std::size_t digits) const noexcept {
    const std::size_t end = digits + detail::hex_text_size;
    Bytes bytes;
    if (!wants(Form::hex) || !ends_token(end) ||
        detail::read_hex(text_.substr(digits), false, bytes).code != Errc::ok) {
      return std::nullopt;
    }
    return found(start, end, bytes, Form::hex);
  }

  /// No word is a ULID, whose first symbol is a digit. Numbers and mixed-case tokens could be.
  std::optional<FoundId> match_ulid(std::string_view word) const noexcept {
    const auto id = Ulid::try_parse(word);
    if (!id || !(wants(Form::ulid) || wants(Form::type_id))) {
      return std::nullopt;
    }
    unsigned cases = 0;
    for (const char c : word) {
      cases |= (detail::is_ascii_upper(c) ? 1U : 0U) | (detail::is_ascii_lower(c) ? 2U : 0U);
    }
    const Form form = options_.form.value_or(Form::ulid);
    const bool fits = options_.form ? form == Form::ulid || (cases & 1U) == 0 : cases % 3 != 0;
    return fits ? std::optional(FoundId{word, {to_uuid(*id), form}}) : std::nullopt;
  }

  std::optional<FoundId> match_type_id(std::string_view word) const noexcept {
    if (!wants(Form::type_id) || word.size() < Ulid::text_size + 2) {
      return std::nullopt;
    }
    const std::string_view suffix = word.substr(word.size() - Ulid::text_size);
    const std::string_view prefix = word.substr(0, word.size() - suffix.size() - 1);
    const auto in_prefix = [](char c) { return detail::is_ascii_lower(c) || c == '_'; };
    const auto id = Ulid::try_parse(suffix);
    if (!id || word[prefix.size()] != '_' || prefix.size() > longest_type_prefix ||
        prefix.front() == '_' || prefix.back() == '_' || !std::ranges::all_of(prefix, in_prefix) ||
        std::ranges::any_of(suffix, detail::is_ascii_upper) ||
        (!options_.form && std::ranges::all_of(suffix, detail::is_ascii_digit))) {
      return std::nullopt;
    }
    return FoundId{word, {to_uuid(*id), Form::type_id, prefix}};
  }

  std::string_view text_;
  std::size_t from_;
  const FindOptions& options_;
};

}  // namespace

std::optional<FoundId> find_id(std::string_view text, std::size_t from,
                               const FindOptions& options) noexcept {
  const IdMatcher matcher(text, from, options);
  for (std::size_t at = std::min(from, text.size()); at < text.size();) {
    for (at = next_long_run(text, at); at < text.size() && is_run_byte(text[at]); ++at) {
      // The letter of an escape starts nothing: \nuser_… is not a TypeID of type "nuser".
      const bool escape = at > 0 && text[at - 1] == '\\' && starts_token(text, at + 1);
      if (auto found = escape ? std::nullopt : matcher.match(at)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

void IdFinder::feed(std::string_view block) {
  // What precedes an id says whether it stands alone.
  const std::size_t dropped = next_ - std::min(next_, longest_colour_code);
  buffer_.erase(0, dropped);
  next_ -= dropped;
  buffer_.append(block);

  const auto may_be_in_id = [](char c) {
    return is_run_byte(c) || c == ':' || c == '{' || c == '\\';
  };
  const std::size_t least = buffer_.size() - std::min(buffer_.size(), find_lookahead);
  settled_ = buffer_.size();
  while (settled_ > least && may_be_in_id(buffer_[settled_ - 1])) {
    --settled_;
  }
}

std::optional<IdFinder::Piece> IdFinder::next() noexcept {
  if (next_ >= settled_) {
    return std::nullopt;
  }
  const std::string_view text = buffer_;
  Piece piece{.id = find_id(text, next_, options_)};
  std::size_t start = piece.id ? static_cast<std::size_t>(piece.id->text.data() - text.data()) : 0;
  if (!piece.id || start >= settled_) {
    piece.id.reset();
    start = settled_;
  }
  piece.before = text.substr(next_, start - next_);
  next_ = start + (piece.id ? piece.id->text.size() : 0);
  return piece;
}

}  // namespace idmill
