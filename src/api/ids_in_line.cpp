#include "api/ids_in_line.hpp"

#include <algorithm>
#include <cstddef>

#include "analysis/inspect/readings.hpp"
#include "api/find.hpp"
#include "api/values.hpp"
#include "core/utf8.hpp"
#include "idmill/alphabet.hpp"
#include "idmill/detail/scalar_text.hpp"
#include "idmill/inspect.hpp"
#include "idmill/ulid.hpp"
#include "text/symbols.hpp"
#include "text/trim.hpp"
#include "text/written_numbers.hpp"

namespace idmill::api {
namespace {

using Texts = std::vector<std::string>;

bool is_within(std::size_t size, std::size_t usual, std::size_t slack) {
  return size + slack >= usual && size <= usual + slack;
}

/// The bytes at the start of `text` that spell a UUID but for one or two wrong characters, or 0.
std::size_t size_of_misspelt_uuid(std::string_view text) {
  constexpr int most_wrong = 2;
  int wrong = 0;
  std::size_t size = 0;
  for (std::size_t i = 0; i < Uuid::text_size; ++i) {
    if (size == text.size()) {
      return 0;
    }
    const char c = text[size];
    const bool fits = detail::is_hyphen_position(i) ? c == '-' : detail::hex_value(c) >= 0;
    // A mark at either end is the text around an id that is too short.
    const bool is_edge = i == 0 || i + 1 == Uuid::text_size;
    wrong += fits ? 0 : 1;
    if (wrong > most_wrong || (is_edge && !detail::is_url_symbol(c))) {
      return 0;
    }
    size += std::max<std::size_t>(detail::code_point_size(text.substr(size)), 1);
  }
  return wrong > 0 ? size : 0;
}

/// Four groups of a UUID, and a last one of any length.
bool is_cut_uuid(std::string_view word) {
  constexpr std::size_t four_groups = 23;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (detail::is_hyphen_position(i) ? word[i] != '-' : detail::hex_value(word[i]) < 0) {
      return false;
    }
  }
  return word.size() >= four_groups;
}

/// A UUID that is cut, or has a character too few or too many, or a ULID or TypeID with any slip.
bool is_mistyped(std::string_view word) {
  const detail::SymbolCounts counts = detail::count_symbols(word);
  const auto hyphens = std::ranges::count(word, '-');
  if (is_cut_uuid(word)) {
    return true;
  }
  if (hyphens >= 3) {
    return hyphens <= 5 && is_within(counts.hex, detail::hex_text_size, 2) &&
           is_within(detail::count_code_points(word), Uuid::text_size, 2);
  }
  // Every ULID made from 2004 to 2039 starts with 01.
  const std::string_view end = word.substr(word.rfind('_') + 1);
  const detail::SymbolCounts in_end = detail::count_symbols(end);
  const bool starts_well = end.size() > 2 && (end[0] == '0' || end[1] == '1');
  return hyphens == 0 && starts_well && std::min(in_end.upper, in_end.lower) <= 2 &&
         in_end.hex + 2 < end.size() &&
         is_within(detail::count_code_points(end), Ulid::text_size, 1);
}

/// The kinds that `find` passes over, as nothing marks them, where their look leaves little doubt.
bool is_unmarked_id(std::string_view word, Kind kind, Timestamp now) {
  if (kind == Kind::integer) {
    return !detail::number_readings(word, false, now).empty();
  }
  if (kind == Kind::nanoid) {
    const detail::SymbolCounts counts = detail::count_symbols(word);
    return word.size() == default_nanoid_length && std::min(counts.upper, counts.lower) >= 4 &&
           counts.digits > 0;
  }
  return kind != Kind::unknown;
}

/// A character outside ASCII counts, since it may be the slip.
bool is_in_word(char c) {
  return detail::is_url_symbol(c) || static_cast<unsigned char>(c) >= 0x80;
}

void add_words(std::string_view text, Timestamp now, Texts& ids) {
  while (!text.empty()) {
    const std::string_view whole(text.begin(), std::ranges::find_if_not(text, is_in_word));
    text.remove_prefix(std::max<std::size_t>(whole.size(), 1));
    const std::string_view word = detail::trim_id(whole);
    if (word.size() < 8) {
      continue;
    }
    const Result<Identity> identity = identify(word, now);
    if (identity ? is_unmarked_id(word, identity->kind, now) : is_mistyped(word)) {
      ids.emplace_back(word);
    }
  }
}

/// For the text between the ids that `find` sees.
void add_overlooked(std::string_view text, Timestamp now, Texts& ids) {
  for (std::size_t at = 0; at < text.size();) {
    const bool starts_digits = at == 0 || detail::hex_value(text[at - 1]) < 0;
    const std::size_t size = starts_digits ? size_of_misspelt_uuid(text.substr(at)) : 0;
    if (size == 0 || (at + size < text.size() && detail::hex_value(text[at + size]) >= 0)) {
      ++at;
      continue;
    }
    add_words(text.substr(0, at), now, ids);
    ids.emplace_back(text.substr(at, size));
    text.remove_prefix(at + size);
    at = 0;
  }
  add_words(text, now, ids);
}

struct Entry {
  std::string_view key;
  std::string_view value;
};

/// A quote may have no partner: trimming `"key": "X"` takes its first and last.
std::string_view unquoted(std::string_view text) {
  text = detail::trim_id(text);
  text.remove_prefix(text.starts_with('"') ? 1 : 0);
  text.remove_suffix(text.ends_with('"') ? 1 : 0);
  return text;
}

/// Reads `"X",`, `key=X` or `"key": "X"`. Any other line is all value.
Entry sole_entry(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(",; ") + 1);
  const std::size_t mark = std::min(line.find('='), line.find(": "));
  const std::string_view key = unquoted(line.substr(0, mark));
  const auto is_in_key = [](char c) { return detail::is_url_symbol(c) || c == '.'; };
  if (mark != std::string_view::npos && std::ranges::all_of(key, is_in_key)) {
    const std::string_view value = unquoted(line.substr(mark + 1));
    // The padding of base64 is no such mark.
    if (value.find_first_not_of('=') != std::string_view::npos) {
      return {key, value};
    }
  }
  return {{}, detail::trim_id(line)};
}

bool is_one_word(std::string_view text) {
  constexpr std::size_t base64_size = 24;
  const bool may_be_base64 = text.size() == base64_size && text.ends_with("==");
  return may_be_base64 || text.find_first_of(" \t\"=/|,;") == std::string_view::npos;
}

/// Keeps the other lines of a JSON object, and a column's heading, from being called bad ids.
bool is_meant_as_id(const Entry& entry, Timestamp now) {
  const Result<Identity> identity = identify(entry.value, now);
  const std::string key = lowered(entry.key);
  if (!key.empty() && !key.ends_with("id") && !key.ends_with("key")) {
    return identity && identity->decoded;
  }
  constexpr std::size_t longest_word = 16;
  const detail::SymbolCounts counts = detail::count_symbols(entry.value);
  return (identity || counts.digits > 0 || counts.upper + counts.lower > longest_word) &&
         (is_one_word(entry.value) || detail::number_fault(entry.value));
}

}  // namespace

std::vector<std::string> ids_in_line(std::string_view line, Timestamp now) {
  line = detail::trim_id(line);
  const Entry entry = sole_entry(line);
  FindRequest request{.now = now};
  request.options.other_kinds = OtherKinds{now};
  Texts ids;
  std::string buffer;
  std::size_t done = 0;
  while (const auto found = find_id(line, done, request.options)) {
    // One stray letter beside an id is a slip, and no word that the id is glued to.
    if (found->embedded && entry.value.size() == found->text.size() + 1) {
      return {std::string(entry.value)};
    }
    const auto start = static_cast<std::size_t>(found->text.data() - line.data());
    add_overlooked(line.substr(done, start - done), now, ids);
    if (is_wanted(*found, request)) {
      ids.emplace_back(readable_text(*found, buffer));
    }
    done = start + found->text.size();
  }
  add_overlooked(line.substr(done), now, ids);
  if (ids.empty() && is_meant_as_id(entry, now)) {
    ids.emplace_back(entry.value);
  }
  return ids;
}

std::vector<PastedId> identify_line(std::string_view line, Timestamp now,
                                    const InspectOptions& options) {
  const PastedId whole{std::string(detail::trim_id(line)),
                       identify(detail::trim_id(line), now, options)};
  if (whole.identity) {
    return {whole};
  }
  std::vector<PastedId> held;
  for (const std::string& text : ids_in_line(line, now)) {
    held.push_back({text, identify(text, now, options)});
  }
  if (held.empty() && (options.decode.form || options.kind)) {
    held.push_back(whole);
  }
  return held;
}

}  // namespace idmill::api
