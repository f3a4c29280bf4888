#pragma once

#include <cstddef>
#include <random>
#include <vector>

#include "idmill/uuid.hpp"

namespace idmill::test {

/// The same arbitrary 128-bit values on every run.
inline std::vector<Uuid> arbitrary_ids(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<Uuid> ids(count);
  for (Uuid& id : ids) {
    id = Uuid(detail::bytes_of({random(), random()}));
  }
  return ids;
}

}  // namespace idmill::test
