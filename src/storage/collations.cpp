#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "storage/engines.hpp"

namespace idmill::detail {
namespace {

/// A language whose alphabet orders digits and ASCII letters, or pairs of them, in its own way.
struct Tailoring {
  std::string_view code;
  /// As MySQL, MariaDB and SQL Server spell it.
  std::string_view name;
  /// Every one breaks ULID text; only those that move `aa` break hex digits too.
  bool breaks_hex = false;
};

constexpr auto tailorings = std::to_array<Tailoring>({
    {"cs", "czech"},
    {"da", "danish", true},
    {"et", "estonian"},
    {"hu", "hungarian"},
    {"lt", "lithuanian"},
});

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
  return words;
}

bool has_collation_word(const std::vector<std::string>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

/// ICU's "kn" or "colNumeric", which compares runs of digits as numbers.
bool is_numeric_collation(const std::vector<std::string>& words) {
  auto word = std::ranges::find_if(
      words, [](const std::string& each) { return each == "kn" || each == "colnumeric"; });
  // In first place, "kn" is the Kannada language.
  if (word == words.end() || word == words.begin()) {
    return false;
  }
  return ++word == words.end() || (*word != "false" && *word != "no");
}

}  // namespace

bool collation_misorders(std::string_view collation, Kind kind) {
  const std::vector<std::string> words = collation_words(collation);
  const bool is_hex = kind != Kind::ulid && kind != Kind::type_id;
  // A code elsewhere means something else: "latin1_general_cs" is not Czech.
  const std::string& code = words.size() > 2 && words[0] == "utf8mb4" ? words[1] : words[0];
  return is_numeric_collation(words) ||
         std::ranges::any_of(tailorings, [&](const Tailoring& language) {
           return (code == language.code || has_collation_word(words, language.name)) &&
                  (language.breaks_hex || !is_hex);
         });
}

bool collation_ignores_case(std::string_view collation) {
  const std::vector<std::string> words = collation_words(collation);
  // In "fr_CI" the word is a country.
  const bool is_locale = words[0].size() <= 3 && words.size() > 1 && words[1] == "ci";
  return (has_collation_word(words, "ci") && !is_locale) ||
         std::ranges::any_of(std::array{"nocase", "level1", "level2", "primary", "secondary"},
                             [&](const char* word) { return has_collation_word(words, word); });
}

}  // namespace idmill::detail
