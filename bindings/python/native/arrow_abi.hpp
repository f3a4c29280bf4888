#pragma once

// The structures of Arrow's C data and stream interfaces, whose layout is frozen, and the names of
// the capsules that carry them in Python.

#include <cstdint>
#include <memory>

namespace idmill::python {

struct ArrowSchema {
  static constexpr const char* capsule_name = "arrow_schema";
  static constexpr std::int64_t nullable = 2;

  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  static constexpr const char* capsule_name = "arrow_array";

  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  static constexpr const char* capsule_name = "arrow_array_stream";

  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// Ends one of the three that is on the heap. Its `release` is null once another has taken it over.
struct ArrowRelease {
  template <class Structure>
  void operator()(Structure* structure) const noexcept {
    if (structure->release != nullptr) {
      structure->release(structure);
    }
    delete structure;
  }
};

template <class Structure>
using ArrowPtr = std::unique_ptr<Structure, ArrowRelease>;

}  // namespace idmill::python
