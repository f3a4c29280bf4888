#pragma once

// Options that several commands share. Each reader throws a UsageError that names the cause.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/command.hpp"
#include "idmill/alphabet.hpp"

namespace idmill::app {

/// The kinds that `new` makes.
std::vector<std::string_view> kinds_made();

/// --length, --alphabet and --prefix.
std::optional<std::size_t> length_given(const Arguments& arguments);
Alphabet alphabet_given(const Arguments& arguments);
std::optional<std::string> prefix_given(const Arguments& arguments);

}  // namespace idmill::app
