#pragma once

// The ids of 128 bits that stand alone.

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "analysis/find/tokens.hpp"
#include "idmill/find.hpp"
#include "idmill/ulid.hpp"

namespace idmill::detail {

/// Tries each form at one place in a text. A match is written to `found`, since handing it up
/// through each call took longer than finding it.
class IdMatcher {
 public:
  IdMatcher(std::string_view text, std::size_t from, const FindOptions& options,
            FoundId& found) noexcept
      : text_(text), from_(from), options_(options), found_(found) {}

  /// `at` starts a token, and is where the digits, or a prefix made of letters, would start.
  bool match(std::size_t at) const noexcept {
    if (at > from_ && text_[at - 1] == '\\' && text_[at] == 'x') {
      // COPY and JSON double the backslash.
      return match_hex(at - (at > from_ + 1 && text_[at - 2] == '\\' ? 2 : 1), at + 1);
    }
    if (ends_token(at + Uuid::text_size) && text_[at + 8] == '-') {
      return match_uuid(at);
    }
    if ((options_.bare_hex || options_.form) && match_hex(at, at)) {
      return true;
    }
    const std::string_view word = word_at(at);
    if (word.size() == Ulid::text_size) {
      return match_ulid(word);
    }
    if (word.find('_') != std::string_view::npos) {
      return match_type_id(word);
    }
    return starts_with_caseless(word, "0x") && match_hex(at, at + 2);
  }

 private:
  static constexpr std::size_t longest_type_prefix = 63;

  bool wants(Form form) const noexcept { return options_.form.value_or(form) == form; }

  bool ends_token(std::size_t end) const noexcept {
    return end == text_.size() || (end < text_.size() && !is_word_byte(text_[end]));
  }

  /// Cut short where it is longer than any id.
  std::string_view word_at(std::size_t at) const noexcept {
    const std::string_view rest = text_.substr(at, find_lookahead);
    return {rest.begin(), std::ranges::find_if_not(rest, is_word_byte)};
  }

  bool found(std::string_view text, const Uuid& id, Form form) const noexcept {
    found_.text = text;
    found_.decoded.id = id;
    found_.decoded.form = form;
    return true;
  }

  bool found(std::size_t start, std::size_t end, const Bytes& bytes, Form form) const noexcept {
    return found(text_.substr(start, end - start), Uuid(bytes), form);
  }

  bool match_uuid(std::size_t at) const noexcept {
    Bytes bytes;
    if (!parse_uuid(text_.data() + at, bytes)) {
      return false;
    }
    const std::size_t end = at + Uuid::text_size;
    const std::size_t urn = at - urn_prefix.size();
    if (wants(Form::urn) && at >= from_ + urn_prefix.size() &&
        starts_with_caseless(text_.substr(urn), urn_prefix) && starts_token(text_, urn)) {
      return found(urn, end, bytes, Form::urn);
    }
    const bool takes_braces =
        options_.form == Form::braced || (options_.braces && wants(Form::uuid));
    if (takes_braces && at > from_ && text_[at - 1] == '{' && text_.substr(end).starts_with('}')) {
      return found(at - 1, end + 1, bytes, Form::braced);
    }
    return wants(Form::uuid) && found(at, end, bytes, Form::uuid);
  }

  bool match_hex(std::size_t start, std::size_t digits) const noexcept {
    const std::size_t end = digits + hex_text_size;
    if (!wants(Form::hex) || !ends_token(end)) {
      return false;
    }
    // With hyphens put in, a kernel reads it.
    std::array<char, Uuid::text_size> uuid{};
    uuid.fill('-');
    const char* const first = text_.data() + digits;
    std::memcpy(uuid.data(), first, 8);
    std::memcpy(uuid.data() + 9, first + 8, 4);
    std::memcpy(uuid.data() + 14, first + 12, 4);
    std::memcpy(uuid.data() + 19, first + 16, 4);
    std::memcpy(uuid.data() + 24, first + 20, 12);
    Bytes bytes;
    return parse_uuid(uuid.data(), bytes) && found(start, end, bytes, Form::hex);
  }

  /// No word is a ULID, whose first symbol is a digit. Numbers and mixed-case tokens could be.
  bool match_ulid(std::string_view word) const noexcept {
    const auto id = Ulid::try_parse(word);
    if (!id || !(wants(Form::ulid) || wants(Form::type_id))) {
      return false;
    }
    unsigned cases = 0;
    for (const char c : word) {
      cases |= (is_ascii_upper(c) ? 1U : 0U) | (is_ascii_lower(c) ? 2U : 0U);
    }
    const Form form = options_.form.value_or(Form::ulid);
    const bool fits = options_.form ? form == Form::ulid || (cases & 1U) == 0 : cases % 3 != 0;
    return fits && found(word, to_uuid(*id), form);
  }

  bool match_type_id(std::string_view word) const noexcept {
    if (!wants(Form::type_id) || word.size() < Ulid::text_size + 2) {
      return false;
    }
    const std::string_view suffix = word.substr(word.size() - Ulid::text_size);
    const std::string_view prefix = word.substr(0, word.size() - suffix.size() - 1);
    const auto in_prefix = [](char c) { return is_ascii_lower(c) || c == '_'; };
    const auto id = Ulid::try_parse(suffix);
    if (!id || word[prefix.size()] != '_' || prefix.size() > longest_type_prefix ||
        prefix.front() == '_' || prefix.back() == '_' || !std::ranges::all_of(prefix, in_prefix) ||
        std::ranges::any_of(suffix, is_ascii_upper) ||
        (!options_.form && std::ranges::all_of(suffix, is_ascii_digit))) {
      return false;
    }
    found_.decoded.prefix = prefix;
    return found(word, to_uuid(*id), Form::type_id);
  }

  std::string_view text_;
  std::size_t from_;
  const FindOptions& options_;
  FoundId& found_;
};

}  // namespace idmill::detail
