#pragma once

// Running part of a test in a forked child, and getting ids back from it.

#ifndef _WIN32

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <span>
#include <system_error>

namespace idmill::test {

/// Only a hang takes this long, even on a loaded machine.
inline constexpr unsigned hang_seconds = 240;

/// Runs `body` in a child made by `fork_call`. The child may use EXPECT, and dies if it hangs.
template <class Body>
pid_t start_child(Body body, pid_t (*fork_call)() = fork) {
  std::fflush(stdout);
  const pid_t child = fork_call();
  if (child != 0) {
    return child;
  }
  alarm(hang_seconds);
  try {
    body();
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  std::fflush(stdout);
  _exit(testing::Test::HasFailure() ? 1 : 0);
}

inline testing::AssertionResult succeeds(pid_t child) {
  int status = -1;
  if (child > 0 && waitpid(child, &status, 0) == child && status == 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the child ended with wait status " << status;
}

/// Zeroed items that forked children share with their parent.
template <class T>
class SharedArray {
 public:
  explicit SharedArray(std::size_t count) {
    void* memory =
        mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "mmap");
    }
    items_ = {static_cast<T*>(memory), count};
  }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { munmap(items_.data(), items_.size_bytes()); }

  std::span<T> all() const noexcept { return items_; }

  /// One of `parts` equal parts.
  std::span<T> part(std::size_t index, std::size_t parts) const noexcept {
    const std::size_t size = items_.size() / parts;
    return items_.subspan(index * size, size);
  }

 private:
  std::span<T> items_;
};

}  // namespace idmill::test

#endif
