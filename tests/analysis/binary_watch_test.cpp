#include "analysis/find/binary_watch.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

namespace idmill::test {
namespace {

std::string binary_evidence(std::string_view text, std::size_t block) {
  detail::BinaryWatch watch;
  for (std::size_t at = 0; at < text.size(); at += block) {
    watch.feed(text.substr(at, block));
  }
  return watch.finding().value_or(Finding{}).evidence;
}

TEST(BinaryWatch, SeesOneLiteralWhereverTheBlocksEnd) {
  const std::string end(3000, ' ');
  const std::string bytes = "(_binary 'zzzzz\xfe\xff zzzzzzzz')" + end;
  const std::string letters = "(_binary 'zzzzz\xc3\xa9 zzzzzzzz')" + end;
  for (std::size_t lines = 2020; lines < 2120; ++lines) {
    const std::string start(lines, '\n');
    for (const std::size_t block : {1U, 50U, 2060U, 9000U}) {
      EXPECT_THAT(binary_evidence(start + bytes, block),
                  testing::HasSubstr("line " + std::to_string(lines + 1) + ","));
      EXPECT_EQ(binary_evidence(start + letters, block), "");
    }
  }
}

TEST(BinaryWatch, JudgesTheLastBytes) {
  EXPECT_THAT(binary_evidence(std::string("a\nb") + '\0', 2), testing::HasSubstr("line 2,"));
}

}  // namespace
}  // namespace idmill::test
