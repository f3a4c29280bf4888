#pragma once

#include <string_view>

namespace idmill::detail {

/// Drops the spaces and the pair of quotes around a typed or pasted id. Gives a view into `text`.
std::string_view trim_id(std::string_view text) noexcept;

}  // namespace idmill::detail
