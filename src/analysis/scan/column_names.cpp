#include "analysis/scan/column_names.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "analysis/symbols.hpp"
#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {
namespace {

/// In lower case: "CustomerID" and "customer id" are both "customer" and "id".
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto is_in_word = [](char c) {
    return is_ascii_lower(c) || is_ascii_upper(c) || static_cast<unsigned char>(c) > 127;
  };
  for (const char c : name) {
    if (is_in_word(c)) {
      if (!is_in_word(before) || (is_ascii_upper(c) && !is_ascii_upper(before))) {
        words.emplace_back();
      }
      words.back() += ascii_lower(c);
    }
    before = c;
  }
  return words;
}

bool is_one_of_words(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) noexcept {
  return std::ranges::equal(a, b, [](char x, char y) { return ascii_lower(x) == ascii_lower(y); });
}

bool names_own_id(std::string_view column, std::string_view table) {
  const auto letters = [](std::string_view name) {
    std::string joined;
    for (const std::string& word : words_of_name(name)) {
      joined += word;
    }
    return joined;
  };
  const std::string name = letters(column);
  const std::string things = letters(table.substr(table.rfind('.') + 1));
  const auto is_own = [&](std::string_view ending) {
    const std::string thing = name.substr(0, name.size() - std::min(name.size(), ending.size()));
    return name.ends_with(ending) &&
           (thing.empty() || things == thing || things == thing + 's' || things == thing + "es" ||
            things == thing.substr(0, thing.size() - 1) + "ies");
  };
  return is_own("id") || is_own("uuid") || is_own("guid") || is_own("ulid") || is_own("pk");
}

NameMeaning meaning_of_name(std::string_view name) {
  constexpr std::size_t longest_name = 128;
  if (same_name(name, "id") || same_name(name, "_id")) {
    return NameMeaning::key;
  }
  const std::vector<std::string> words = words_of_name(name.substr(0, longest_name));
  // Random text falls into many short words, and one of them may be "id".
  if (words.empty() || words.size() > 5 || (words.size() > 2 && passes_for_nanoid(name))) {
    return NameMeaning::none;
  }
  const std::string& last = words.back();
  if (is_one_of_words(last, {"id", "ids", "uuid", "guid", "ulid", "uid", "pk"}) ||
      (words.front() == "id" && words.size() == 2 && !is_one_of_words(last, {"type", "count"}))) {
    return NameMeaning::id;
  }
  const bool is_plain_word =
      last.ends_with("paid") || last.ends_with("valid") ||
      is_one_of_words(last, {"acid", "aid", "bid", "covid", "fluid", "grid", "hybrid", "liquid",
                             "mid", "rapid", "solid", "void"});
  if ((last.ends_with("id") && !is_plain_word) || (last.ends_with("key") && name.size() > 3)) {
    return NameMeaning::perhaps_id;
  }
  const bool is_number = is_one_of_words(last, {"no", "nr", "num", "number", "key"});
  return is_number ? NameMeaning::number : NameMeaning::none;
}

}  // namespace idmill::detail
