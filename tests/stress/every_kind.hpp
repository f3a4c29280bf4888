#pragma once

#include <cstddef>
#include <vector>

#include "idmill/name_based.hpp"
#include "support/generation.hpp"
#include "support/live_generators.hpp"

namespace idmill::test {

/// Whether every generator gives `count` distinct ids, in order if it has one.
inline bool every_kind_works(std::size_t count) {
  std::vector<Uuid> ids(count);
  for (const LiveGenerator& generator : live_generators) {
    std::ranges::generate(ids, generator.one);
    if ((generator.time_of && !strictly_increasing(ids)) || count_duplicates(ids) != 0) {
      return false;
    }
  }
  return uuid5(namespaces::dns, "www.example.com") == "2ed6657d-e927-568b-95e1-2665a8aea6a2"_uuid;
}

}  // namespace idmill::test
