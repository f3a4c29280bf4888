#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "idmill/idmill.h"

namespace {

struct RecordCalls {
  std::size_t width;
  decltype(&idmill_format_uuids) format;
  decltype(&idmill_parse_uuids) parse;
  decltype(&idmill_format_uuid) format_one;
};

class CRecords : public testing::TestWithParam<RecordCalls> {
 protected:
  void SetUp() override {
    ASSERT_EQ(idmill_fill_uuid4(ids.data(), count), IDMILL_OK);
    ASSERT_EQ(calls.format(ids.data(), count, text.data(), text.size(), stride), IDMILL_OK);
  }

  idmill_status parse(std::size_t size, std::size_t step) {
    return calls.parse(text.data(), size, step, back.data(), count, &parsed, &error);
  }

  static constexpr std::size_t count = 11;
  RecordCalls calls = GetParam();
  std::size_t stride = calls.width + 2;
  std::vector<idmill_id> ids{count};
  std::vector<idmill_id> back{count};
  /// It ends with the last record.
  std::string text = std::string(count * stride - 2, '|');
  std::size_t parsed = 99;
  idmill_error error{};
};

TEST_P(CRecords, AreWhatSingleCallsWriteAndRead) {
  std::string expected;
  for (const idmill_id& id : ids) {
    std::array<char, IDMILL_MAX_TEXT_SIZE> one{};
    ASSERT_EQ(calls.format_one(&id, one.data(), one.size()), IDMILL_OK);
    expected += std::string(one.data()) + "||";
  }
  EXPECT_EQ(text + "||", expected);
  EXPECT_EQ(parse(text.size(), stride), IDMILL_OK);
  EXPECT_EQ(parsed, count);
  EXPECT_EQ(std::memcmp(ids.data(), back.data(), count * sizeof(idmill_id)), 0);
}

TEST_P(CRecords, StopAtTheFirstBadByte) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at % stride >= calls.width) {
      continue;
    }
    const char good = text[at];
    text[at] = '!';
    back.assign(count, {});
    ASSERT_EQ(parse(text.size(), stride), IDMILL_INVALID_CHARACTER) << at;
    EXPECT_EQ(parsed, at / stride);
    EXPECT_EQ(error.offset, at);
    std::vector<idmill_id> expected(ids.begin(), ids.begin() + static_cast<int>(at / stride));
    expected.resize(count);
    EXPECT_EQ(std::memcmp(expected.data(), back.data(), count * sizeof(idmill_id)), 0);
    text[at] = good;
  }
}

TEST_P(CRecords, RefuseBuffersThatDoNotFit) {
  const std::string before = text;
  EXPECT_EQ(parse(text.size() - 1, stride), IDMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(parsed, 0U);
  EXPECT_EQ(parse(text.size(), SIZE_MAX / 2 + 1), IDMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(parse(text.size(), calls.width - 1), IDMILL_INVALID_ARGUMENT);
  EXPECT_EQ(calls.format(back.data(), count, text.data(), text.size() - 1, stride),
            IDMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(calls.format(back.data(), count, text.data(), text.size(), 0), IDMILL_INVALID_ARGUMENT);
  EXPECT_EQ(calls.format(nullptr, 1, text.data(), text.size(), stride), IDMILL_INVALID_ARGUMENT);
  EXPECT_EQ(text, before);
  EXPECT_EQ(calls.format(nullptr, 0, nullptr, 0, stride), IDMILL_OK);
  EXPECT_EQ(calls.parse(nullptr, 0, stride, nullptr, 0, nullptr, nullptr), IDMILL_OK);
}

INSTANTIATE_TEST_SUITE_P(
    UuidAndUlid, CRecords,
    testing::Values(RecordCalls{36, idmill_format_uuids, idmill_parse_uuids, idmill_format_uuid},
                    RecordCalls{26, idmill_format_ulids, idmill_parse_ulids, idmill_format_ulid}));

TEST(CVersion, IsThatOfTheHeaders) {
  EXPECT_EQ(idmill_version(), std::to_string(IDMILL_VERSION_MAJOR) + "." +
                                  std::to_string(IDMILL_VERSION_MINOR) + "." +
                                  std::to_string(IDMILL_VERSION_PATCH));
}

}  // namespace
