#pragma once

// What `mask` and `unmask` share.

#include <string_view>
#include <vector>

#include "common/command.hpp"
#include "idmill/mask.hpp"

namespace idmill::app {

std::vector<Option> masking_options(std::string_view integer_help);

Masker masker_given(const Arguments& arguments);

}  // namespace idmill::app
