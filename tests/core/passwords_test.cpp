#include "core/passwords.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace idmill::detail {
namespace {

std::string redacted(std::string_view message, const std::vector<std::string_view>& given = {}) {
  return without_passwords(message, given);
}

TEST(Passwords, AreFoundInAMessageByTheirPlace) {
  EXPECT_EQ(redacted("mysql://u:p@ss/w@h/d: no such file"), "mysql://u:***@h/d: no such file");
  EXPECT_EQ(redacted("'root:secret@tcp(h)/d'"), "'root:***@tcp(h)/d'");
  EXPECT_EQ(redacted("'mysql://u:secret/d'"), "'mysql://u:***/d'");
  EXPECT_EQ(redacted("value \"require?Password=a&b\" is bad"),
            "value \"require?Password=***\" is bad");
}

TEST(Passwords, AreFoundWhereAMessageChangesAnArgument) {
  EXPECT_EQ(redacted("unexpected: -pSecret", {"-pSecret"}), "unexpected: -p***");
  EXPECT_EQ(redacted("unexpected: -p Secret", {"-p", "Secret"}), "unexpected: -p ***");
  EXPECT_EQ(redacted("'x://u:12 3…' is bad", {"X://u:12 345@h"}), "'x://u:***…' is bad");
  EXPECT_EQ(redacted("'password = a b'", {"host=h password = A B"}), "'password =***'");
}

TEST(Passwords, LeaveOtherTextAlone) {
  for (const std::string_view message :
       {"", "role \"postgres\" does not exist", "postgresql://u@h:5432/d: no such file",
        "mysql://[::1]:3306/d", "it must start with postgresql://, mysql:// or sqlite:",
        "Access denied for user 'u'@'h' (using password: YES)", "2024-01-01T10:00:00Z"}) {
    EXPECT_EQ(redacted(message, {"postgresql://postgres:postgres@h/d"}), message);
  }
}

}  // namespace
}  // namespace idmill::detail
