#pragma once

#include <string_view>

#include "analysis/scan/scan_measures.hpp"
#include "idmill/scan.hpp"

namespace idmill::detail {

/// Lines that are one id of other than 128 bits, which no search could tell from the words around
/// it.
class BareTokens {
 public:
  explicit BareTokens(Timestamp now) : classifier_(now) {}

  void add(std::string_view line);

  /// Puts them in the report, unless most are words.
  void describe(ScanReport& report);

 private:
  Classifier classifier_;
  ScannedIds packed_;
};

}  // namespace idmill::detail
