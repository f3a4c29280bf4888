#include "api/words.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "api/values.hpp"
#include "text/lowered.hpp"
#include "text/symbols.hpp"

namespace idmill::api {
namespace {

struct OtherName {
  std::string_view word;
  std::string_view name;
};

// A name belongs here only if it has one meaning. "guid" has not: .NET orders its bytes otherwise.
constexpr auto other_names = std::to_array<OtherName>({
    {"postgresql", "postgres"},
    {"postgresql", "pg"},
    {"postgresql", "pgsql"},
    {"postgresql", "psql"},
    {"mariadb", "maria"},
    {"sqlite", "sqlite3"},
    {"sqlserver", "mssql"},
    {"nanoid", "nano"},
    {"int", "integer"},
    {"integer", "int"},
});

/// "nanoid" for "Nano ID", "nano-id" and "NANO_ID".
std::string bare_letters(std::string_view text) {
  std::string letters = detail::lowered(text);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_' || c == ' '; });
  return letters;
}

/// As bare letters. In "postgresql:uuid", the engine may have any of its names.
std::vector<std::string> spellings_of_word(std::string_view word) {
  const std::string letters = bare_letters(word);
  std::vector<std::string> spellings{letters};
  if (letters.size() >= 2 && letters[0] == 'v' && detail::is_ascii_digit(letters[1])) {
    spellings.push_back("uuid" + letters);
    spellings.push_back("uuid" + letters.substr(1));
  }
  const std::string_view head = std::string_view(letters).substr(0, letters.find(':'));
  for (const OtherName& other : other_names) {
    if (other.word == head) {
      spellings.push_back(std::string(other.name).append(letters, head.size()));
    }
  }
  return spellings;
}

/// How many letters must be added, dropped, changed or swapped with the next, to make `from` `to`.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] =
          std::min({row[j] + 1, above[j + 1] + 1, above[j] + (from[i] == to[j] ? 0U : 1U)});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j]) {
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
      }
    }
  }
  return row.back();
}

/// The fewest slips that turn a spelling of `word` into `letters`. To stop early counts as one.
std::size_t slips_between(std::string_view letters, std::string_view word) {
  constexpr std::size_t shortest_start = 3;
  constexpr std::size_t longest_compared = 64;
  std::size_t fewest = longest_compared;
  for (const std::string& spelling : spellings_of_word(word)) {
    fewest = std::min(fewest, edit_distance(letters.substr(0, longest_compared), spelling));
    if (letters.size() >= shortest_start && spelling.starts_with(letters)) {
      fewest = std::min<std::size_t>(fewest, 1);
    }
  }
  return fewest;
}

std::string listed_words(std::span<const std::string_view> words, std::string_view separator) {
  std::string listed;
  for (const std::string_view word : words) {
    listed.append(listed.empty() ? "" : separator).append(word);
  }
  return listed;
}

}  // namespace

std::optional<std::string_view> word_spelled(std::string_view text,
                                             std::span<const std::string_view> words) {
  if (const auto exact = std::ranges::find(words, text); exact != words.end()) {
    return *exact;
  }
  // -1 is no spelling of 1.
  if (text.starts_with('-')) {
    return std::nullopt;
  }
  const std::string letters = bare_letters(text);
  const auto found = std::ranges::find_if(words, [&](std::string_view word) {
    return std::ranges::count(spellings_of_word(word), letters) != 0;
  });
  return found == words.end() ? std::nullopt : std::optional(*found);
}

Result<std::string_view> read_word(std::string_view text, std::span<const std::string_view> words) {
  if (const auto word = word_spelled(text, words)) {
    return *word;
  }
  return Failure{Errc::invalid_argument, "'" + std::string(text) + "' " + not_one_of(text, words)};
}

std::string not_one_of(std::string_view text, std::span<const std::string_view> words) {
  return "is not one of " + listed_words(words, ", ") + did_you_mean(text, words);
}

std::string did_you_mean(std::string_view text, std::span<const std::string_view> words) {
  constexpr std::size_t letters_per_slip = 3;
  constexpr std::size_t most_suggested = 3;
  const std::string letters = bare_letters(text);
  std::size_t fewest = std::min<std::size_t>(letters.size() / letters_per_slip, 2);
  std::vector<std::string_view> nearest;
  for (const std::string_view word : words) {
    const std::size_t slips = slips_between(letters, word);
    if (slips < fewest) {
      fewest = slips;
      nearest.clear();
    }
    if (slips == fewest) {
      nearest.push_back(word);
    }
  }
  if (nearest.empty() || nearest.size() > most_suggested) {
    return {};
  }
  return "; did you mean " + listed_words(nearest, " or ") + "?";
}

}  // namespace idmill::api
