// The C++ batch that the Arrow batch is measured against. It fills memory that is in use already.

#include <cstddef>

#include "idmill/generate.hpp"

extern "C" void fill_batch(idmill::Uuid* ids, std::size_t count) {
  idmill::fill_uuid7({ids, count});
}
