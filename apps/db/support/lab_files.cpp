#include "db/support/lab_files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "common/command.hpp"
#include "platform/program/program.hpp"

namespace idmill::app {
namespace {

namespace fs = std::filesystem;

constexpr auto sqlite_file_suffixes =
    std::to_array<std::string_view>({"", "-wal", "-shm", "-journal"});

/// Where a write would go. weakly_canonical alone stops at a link to a file that is yet to be made.
fs::path write_target(fs::path path) {
  while (!fs::exists(path) && fs::is_symlink(path)) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::is_other(path) ? path : fs::weakly_canonical(fs::absolute(path));
}

bool is_sqlite_database(const fs::path& path) {
  constexpr std::string_view header{"SQLite format 3\0", 16};
  std::string start(header.size(), ' ');
  return fs::is_regular_file(path) &&
         std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
         start == header;
}

bool is_database_file(const fs::path& path, const std::optional<db::Url>& url) {
  const std::string target = write_target(path).string();
  const bool on_sqlite = url && url->scheme == db::Scheme::sqlite;
  return std::ranges::any_of(sqlite_file_suffixes, [&](std::string_view suffix) {
    return (target.ends_with(suffix) &&
            is_sqlite_database(target.substr(0, target.size() - suffix.size()))) ||
           (on_sqlite && is_same_file(path, write_target(url->setting("dbname")) += suffix));
  });
}

}  // namespace

void check_lab_file(const fs::path& path, const std::optional<db::Url>& url) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() / "" : ".";
  if (fs::is_directory(path)) {
    throw std::system_error(EISDIR, std::generic_category(), path.string());
  }
  if (is_database_file(path, url)) {
    throw UsageError(path.string() + " belongs to a database; save the report under another name");
  }
  if (!platform::may_write(fs::exists(path) ? path : folder)) {
    throw std::system_error(errno, std::generic_category(), path.string());
  }
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code missing;
  return !fs::is_other(one) &&
         (fs::equivalent(one, other, missing) || write_target(one) == write_target(other));
}

void save_lab_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

}  // namespace idmill::app
