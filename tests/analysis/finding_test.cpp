#include "idmill/finding.hpp"

#include <gtest/gtest.h>

namespace idmill {

TEST(Finding, SeveritiesAreNamedInRisingOrder) {
  EXPECT_LT(from_name<Severity>("note"), from_name<Severity>("warning"));
  EXPECT_LT(from_name<Severity>("warning"), from_name<Severity>("error"));
  EXPECT_EQ(name_of(Severity::error), "error");
}

}  // namespace idmill
