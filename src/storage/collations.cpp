#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "families/family.hpp"
#include "storage/engines.hpp"

namespace idmill::detail {
namespace {

// Some alphabets move a letter (Estonian's z) or take two letters for one (Czech's ch). All of
// these misorder ULID text. Only a pair of hex digits, such as Danish's aa, misorders UUID text
// too. tests/engines sorts ids under every collation of the servers, and compares with these lists.

struct Tailorings {
  std::string_view breaking_ulid;
  std::string_view breaking_both;
};

constexpr Tailorings tailored_codes{
    "az blo br bs ceb cs dsb ee et fil fy ha hr hsb hu ig lt lv om sk sq to uz yo",
    "cy da fo haw nb nn no"};

/// MySQL's and MariaDB's older Unicode collations, which name their language.
constexpr Tailorings tailored_names{"croatian czech estonian latvian lithuanian slovak spanish2",
                                    "danish"};

/// Their one-byte character sets, each with rules of its own.
constexpr Tailorings tailored_legacy{"cp1250_czech cp1257_lithuanian latin7_estonian macce_general",
                                     "latin2_czech"};

bool is_listed(std::string_view list, const std::string& word) {
  return (" " + std::string(list) + " ").find(" " + word + " ") != std::string::npos;
}

std::vector<std::string> collation_words(std::string_view collation) {
  constexpr std::string_view separators = "_-.@=; ";
  std::vector<std::string> words(1);
  for (const char c : collation) {
    if (separators.find(c) == std::string_view::npos) {
      words.back() += ascii_lower(c);
    } else {
      words.emplace_back();
    }
  }
  // So that callers can look at the first three without counting.
  words.resize(words.size() + 2);
  return words;
}

bool has_collation_word(const std::vector<std::string>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

/// Any other sorts `a` beside `A`, or passes over hyphens.
bool is_binary_collation(const std::vector<std::string>& words) {
  return words[0] == "c" || words[0] == "posix" || (words[0] == "ucs" && words[1] == "basic") ||
         (words[0] == "pg" && (words[1] == "c" || words[1] == "unicode")) ||
         std::ranges::any_of(std::array{"bin", "bin2", "binary"},
                             [&](const char* word) { return has_collation_word(words, word); });
}

/// ICU's "kn" or "colNumeric", which compares runs of digits as numbers.
bool is_numeric_collation(const std::vector<std::string>& words) {
  auto word = std::ranges::find_if(
      words, [](const std::string& each) { return each == "kn" || each == "colnumeric"; });
  // In first place, "kn" is the Kannada language.
  if (word == words.end() || word == words.begin()) {
    return false;
  }
  return word[1] != "false" && word[1] != "no";
}

}  // namespace

bool collation_misorders(std::string_view collation, Kind kind) {
  const std::vector<std::string> words = collation_words(collation);
  const Family& family = family_of(kind);
  if (family.case_matters) {
    return !collation.empty() && !is_binary_collation(words);
  }
  const bool beyond_hex = family.text_size != 2 * family.width && family.form != Form::uuid;
  const auto breaks = [&](const Tailorings& tailorings, const std::string& word) {
    return is_listed(tailorings.breaking_both, word) ||
           (beyond_hex && is_listed(tailorings.breaking_ulid, word));
  };
  const bool names_a_charset = words[0].starts_with("utf") || words[0] == "ucs2";
  const std::string& language = words[names_a_charset ? 1 : 0];
  if (is_numeric_collation(words)) {
    return true;
  }
  if (language == "es") {
    return beyond_hex &&
           (has_collation_word(words, "trad") || has_collation_word(words, "traditional"));
  }
  if (language == "sr") {
    return beyond_hex && (has_collation_word(words, "latn") || has_collation_word(words, "latin"));
  }
  if (language == "bs" && has_collation_word(words, "cyrl")) {
    return false;
  }
  return breaks(tailored_codes, language) || breaks(tailored_legacy, words[0] + "_" + words[1]) ||
         (names_a_charset && breaks(tailored_names, language == "uca1400" ? words[2] : language));
}

bool collation_ignores_case(std::string_view collation) {
  const std::vector<std::string> words = collation_words(collation);
  // In "fr_CI" the word is a country.
  const bool is_locale = words[0].size() <= 3 && words[1] == "ci";
  return (has_collation_word(words, "ci") && !is_locale) ||
         std::ranges::any_of(std::array{"nocase", "w2", "level1", "level2", "primary", "secondary"},
                             [&](const char* word) { return has_collation_word(words, word); });
}

}  // namespace idmill::detail
