#pragma once

#include <bitset>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "db/connection.hpp"
#include "idmill/form.hpp"

namespace idmill::db::auditing {

/// How the sampled values of a column are written. The counts show presence, never a share.
class Spellings {
 public:
  void add(const Rows& rows, std::size_t field);

  /// Each way in which the same sort of id is written, such as "upper-case hex". Empty unless most
  /// values are ids.
  std::vector<std::string> names(bool ignoring_case) const;
  bool has(Form form) const;
  /// The letters, digits, hyphens and underscores in the values of that length.
  std::string symbols_at(std::size_t length) const;

  std::size_t values = 0;
  std::size_t longest = 0;
  /// The starts of UUIDs, by their length.
  std::map<std::size_t, std::size_t> cut;
  /// The bytes of a UUID, followed by zeros.
  std::size_t padded = 0;
  /// A few values that are no UUID or ULID.
  std::vector<Value> strays;

 private:
  enum class Letters { lower, upper, both };

  struct Tally {
    std::size_t count = 0;
    /// Those that have a UUID's version and variant.
    std::size_t marked = 0;

    bool is_of_uuids() const noexcept { return count > 0 && marked * 10 >= count * 9; }
  };

  void add(const Value& value);
  void add_id(std::string_view text, const Decoded& decoded);

  std::map<std::pair<Form, Letters>, Tally> texts_;
  Tally bytes_;
  std::map<std::size_t, std::bitset<128>> symbols_;
};

}  // namespace idmill::db::auditing
