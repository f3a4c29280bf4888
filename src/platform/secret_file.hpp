#pragma once

// Small files whose content must not linger in a stream's buffer. Paths are UTF-8 on Windows.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "idmill/result.hpp"

namespace idmill::detail {

/// Reads until the file ends or `buffer` is full, and returns the size.
Result<std::size_t> read_secret_file(const std::string& path, std::span<char> buffer);

/// Makes a file that only its owner can use, where nothing exists yet, and syncs it. A failure
/// leaves no new file.
std::optional<Failure> create_secret_file(const std::string& path, std::string_view content);

}  // namespace idmill::detail
