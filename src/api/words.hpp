#pragma once

// Words from a list, such as kinds and engines, in the spellings that people type.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "idmill/result.hpp"

namespace idmill::api {

/// The word that `text` spells: in any case, with or without hyphens, or by another name that is in
/// common use, such as uuid7 for v7 and postgres for postgresql. A typo spells none.
std::optional<std::string_view> word_spelled(std::string_view text,
                                             std::span<const std::string_view> words);

/// As `word_spelled`, but with a reason.
Result<std::string_view> read_word(std::string_view text, std::span<const std::string_view> words);

/// "is not one of WORDS", with a suggestion where there is one.
std::string not_one_of(std::string_view text, std::span<const std::string_view> words);

/// "; did you mean WORD?" for a typo or the start of a word. Empty if no word is near, or many are.
std::string did_you_mean(std::string_view text, std::span<const std::string_view> words);

}  // namespace idmill::api
