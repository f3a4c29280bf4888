#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "db/url.hpp"

namespace idmill::app {

/// Refuses a path that cannot be written, or where a report would replace part of a SQLite
/// database: the one of `url`, or any other.
void check_lab_file(const std::filesystem::path& path, const std::optional<db::Url>& url);

/// Whether writing to one would change the other, whatever links lie between.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

void save_lab_file(const std::string& path, const std::string& content);

}  // namespace idmill::app
