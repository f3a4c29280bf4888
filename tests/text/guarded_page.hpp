#pragma once

#ifdef _WIN32
// <windows.h> would define its many macros for all the tests that are compiled with this one.
extern "C" void* VirtualAlloc(void* start, unsigned long long size, unsigned long action,
                              unsigned long access);
extern "C" int VirtualFree(void* start, unsigned long long size, unsigned long action);
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cerrno>
#include <cstddef>
#include <new>
#include <span>
#include <system_error>

/// A page between two that end the program when touched.
class GuardedPage {
 public:
  enum class Edge { start, end };

#ifdef _WIN32
  GuardedPage()
      : size_(4096),
        mapping_(static_cast<char*>(VirtualAlloc(nullptr, 3 * size_, reserve, no_access))) {
    if (mapping_ == nullptr ||
        VirtualAlloc(mapping_ + size_, size_, commit, read_write) == nullptr) {
      throw std::bad_alloc();
    }
  }
  ~GuardedPage() { VirtualFree(mapping_, 0, release); }
#else
  GuardedPage()
      : size_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
        mapping_(static_cast<char*>(
            mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (mapping_ == MAP_FAILED || mprotect(mapping_ + size_, size_, PROT_READ | PROT_WRITE) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
  }
  ~GuardedPage() { munmap(mapping_, 3 * size_); }
#endif
  GuardedPage(const GuardedPage&) = delete;
  GuardedPage& operator=(const GuardedPage&) = delete;

  /// Room for `count` values, right against a guard.
  template <class T>
  std::span<T> at(Edge edge, std::size_t count) const {
    char* first = mapping_ + (edge == Edge::start ? size_ : 2 * size_ - count * sizeof(T));
    return {reinterpret_cast<T*>(first), count};
  }

 private:
#ifdef _WIN32
  enum : unsigned long {
    no_access = 1,
    read_write = 4,
    commit = 0x1000,
    reserve = 0x2000,
    release = 0x8000
  };
#endif
  std::size_t size_;
  char* mapping_;
};
