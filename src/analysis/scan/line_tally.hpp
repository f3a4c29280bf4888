#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace idmill::detail {

/// How often something was seen, and the first few places.
class LineTally {
 public:
  void add(std::uint64_t line, std::string_view text = {}) {
    if (++count_ <= lines_kept) {
      keep(line, text);
    }
  }

  std::uint64_t count() const noexcept { return count_; }

  /// "on lines 4 and 9, such as 12a"
  std::string where() const;

 private:
  static constexpr std::uint64_t lines_kept = 10;

  void keep(std::uint64_t line, std::string_view text);

  std::uint64_t count_ = 0;
  std::vector<std::uint64_t> lines_;
  std::string example_;
};

}  // namespace idmill::detail
