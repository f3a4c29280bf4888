#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/finding.hpp"

namespace idmill::detail {

/// Notices binary data in a stream of text, since ids that are stored in it cannot be found. That
/// is a null byte, a control character among bytes that are not UTF-8, or MySQL's `_binary '…'`.
/// Text in Latin-1 and the like is not binary.
class BinaryWatch {
 public:
  void feed(std::string_view block);

  /// Empty while all was text.
  std::optional<Finding> finding() const;

 private:
  void judge(std::string_view text, std::size_t from, std::size_t to) noexcept;

  /// The end of what was fed. Its last bytes are not judged until those after them come.
  std::string held_;
  std::uint64_t line_ = 1;
  bool found_ = false;
};

}  // namespace idmill::detail
