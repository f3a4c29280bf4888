#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <span>
#include <system_error>

/// A page between two that end the program when touched.
class GuardedPage {
 public:
  enum class Edge { start, end };

  GuardedPage()
      : mapping_(static_cast<char*>(
            mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (mapping_ == MAP_FAILED || mprotect(mapping_ + size_, size_, PROT_READ | PROT_WRITE) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
  }
  GuardedPage(const GuardedPage&) = delete;
  GuardedPage& operator=(const GuardedPage&) = delete;
  ~GuardedPage() { munmap(mapping_, 3 * size_); }

  /// Room for `count` values, right against a guard.
  template <class T>
  std::span<T> at(Edge edge, std::size_t count) const {
    char* first = mapping_ + (edge == Edge::start ? size_ : 2 * size_ - count * sizeof(T));
    return {reinterpret_cast<T*>(first), count};
  }

 private:
  std::size_t size_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  char* mapping_;
};
