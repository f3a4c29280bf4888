#include "platform/secret_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace idmill::detail {
namespace {

Failure file_failure(const char* action, const std::string& path, int code) {
  return {Errc::io_failure, action + path + ": " + std::generic_category().message(code)};
}

}  // namespace

Result<std::size_t> read_secret_file(const std::string& path, std::span<char> buffer) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) {
    return file_failure("cannot open ", path, errno);
  }
  std::setvbuf(file, nullptr, _IONBF, 0);
  const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file);
  const int code = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  if (code != 0) {
    return file_failure("cannot read ", path, code);
  }
  return size;
}

std::optional<Failure> create_secret_file(const std::string& path, std::string_view content) {
  constexpr mode_t owner_only = S_IRUSR | S_IWUSR;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only);
  if (file < 0) {
    return file_failure("cannot create ", path, errno);
  }
  // A short write sets no errno, and means that room ran out.
  errno = ENOSPC;
  const bool saved =
      fchmod(file, owner_only) == 0 &&
      write(file, content.data(), content.size()) == static_cast<ssize_t>(content.size()) &&
      fsync(file) == 0;
  const int code = errno;
  close(file);
  if (!saved) {
    unlink(path.c_str());
    return file_failure("cannot write ", path, code);
  }
  return std::nullopt;
}

}  // namespace idmill::detail
