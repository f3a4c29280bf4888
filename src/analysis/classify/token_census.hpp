#pragma once

// The part of a column's text that is no 128-bit id: Nano IDs, integers, slugs and hashes.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/classify.hpp"

namespace idmill::detail {

class TokenCensus {
 public:
  void add(std::string_view text);

  /// How many texts of this length were written in URL-safe symbols.
  std::uint64_t count_of_length(std::size_t length) const;

  /// Without their shares. There may be several of Kind::unknown.
  std::vector<IdGroup> groups() const;

 private:
  struct SameLength {
    std::uint64_t count = 0;
    /// Distinct, since a foreign key repeats its values.
    std::set<std::string, std::less<>> sample;
  };

  std::map<std::size_t, SameLength> by_length_;
  IdGroup integers_{.kind = Kind::integer};
  IdGroup others_;
};

}  // namespace idmill::detail
