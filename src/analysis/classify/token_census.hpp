#pragma once

// The part of a column's text that is no 128-bit id: ids of other widths, slugs and hashes.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/classify/family_census.hpp"
#include "idmill/classify.hpp"

namespace idmill::detail {

class TokenCensus {
 public:
  TokenCensus(Timestamp now, const std::optional<Family>& named);

  /// False unless the text is of the kind that the column was said to hold.
  bool add_if_named(std::string_view text) { return named_ && named_->add(text); }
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
    /// The families whose ids have this length. A value counts for the first that it spells.
    std::vector<FamilyCensus> families;
    /// The first value that spells none of them.
    std::string stray;
  };

  void add_token(std::string_view text);

  Timestamp now_;
  std::optional<FamilyCensus> named_;
  NumberSpan numbers_;
  std::map<std::size_t, SameLength> by_length_;
  IdGroup integers_{.kind = Kind::integer};
  IdGroup others_;
};

}  // namespace idmill::detail
