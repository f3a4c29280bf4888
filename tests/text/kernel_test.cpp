#include "text/kernels/kernel.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "idmill/chars.hpp"
#include "text/guarded_page.hpp"
#include "text/reference.hpp"

namespace idmill::kernel_test {
namespace {

constexpr std::array both_edges{GuardedPage::Edge::start, GuardedPage::Edge::end};

std::vector<std::uint8_t> seeded_bytes(std::size_t count) {
  std::mt19937 engine(static_cast<unsigned>(count));
  std::vector<std::uint8_t> bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(engine()); });
  return bytes;
}

template <class Id>
std::vector<Id> seeded_ids(std::size_t count) {
  const std::vector<std::uint8_t> random = seeded_bytes(count * sizeof(Id));
  std::vector<Id> ids;
  for (std::size_t i = 0; i < count; ++i) {
    Bytes bytes{};
    std::copy_n(&random[i * sizeof(Id)], sizeof(Id), bytes.begin());
    ids.emplace_back(bytes);
  }
  return ids;
}

/// The ids as records with `~` between them, and nothing after the last.
template <class Id>
std::string records_of(const std::vector<Id>& ids, std::size_t stride) {
  std::string text;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    text.resize(i * stride, '~');
    text += reference::text_of(ids[i]);
  }
  return text;
}

template <class Id>
std::string formatted(const Id& id) {
  std::string text(Id::text_size, '~');
  to_chars(text.data(), text.data() + text.size(), id);
  return text;
}

template <class Id>
class Chars : public testing::Test {};
using IdTypes = testing::Types<Uuid, Ulid>;
TYPED_TEST_SUITE(Chars, IdTypes, );

TYPED_TEST(Chars, EveryByteValueInEveryPlaceRoundTrips) {
  for (std::size_t place = 0; place < 16; ++place) {
    for (int value = 0; value < 256; ++value) {
      Bytes bytes{};
      bytes[place] = static_cast<std::uint8_t>(value);
      const TypeParam id(bytes);
      const std::string text = formatted(id);
      ASSERT_EQ(text, reference::text_of(id));
      ASSERT_TRUE(TypeParam::try_parse(text) == id) << text;
    }
  }
}

// A kernel may take two records at once, so each id comes in an even place and in an odd one.
TYPED_TEST(Chars, EveryByteValueInEveryPlaceRoundTripsInABatch) {
  std::vector<TypeParam> expected;
  for (const std::uint8_t others : {std::uint8_t{0}, std::uint8_t{0xff}}) {
    for (std::size_t place = 0; place < 16; ++place) {
      for (int value = 0; value < 256; ++value) {
        Bytes bytes{};
        bytes.fill(others);
        bytes[place] = static_cast<std::uint8_t>(value);
        expected.insert(expected.end(), 3, TypeParam(bytes));
      }
    }
  }
  std::string text(expected.size() * TypeParam::text_size, '~');
  format_many(expected, text, TypeParam::text_size);
  ASSERT_TRUE(text == records_of(expected, TypeParam::text_size));
  std::vector<TypeParam> ids(expected.size());
  ASSERT_EQ(parse_many(text, TypeParam::text_size, ids), ids.size());
  EXPECT_TRUE(ids == expected);
}

TYPED_TEST(Chars, EveryCharacterInEveryPlaceIsJudgedAsTheReferenceDoes) {
  const std::vector<TypeParam> ids = seeded_ids<TypeParam>(2);
  const std::string good = reference::text_of(ids[0]);
  for (std::size_t place = 0; place < good.size(); ++place) {
    for (int c = 0; c < 256; ++c) {
      std::string text = good;
      text[place] = static_cast<char>(c);
      const auto expected = reference::id_of<TypeParam>(text);

      TypeParam id = ids[1];
      const ParseResult result = from_chars(text.data(), text.data() + text.size(), id);
      ASSERT_EQ(static_cast<bool>(result), expected.has_value()) << text;
      ASSERT_EQ(result.ptr, text.data() + (expected ? text.size() : place)) << text;
      ASSERT_TRUE(id == expected.value_or(ids[1])) << text;

      std::array<TypeParam, 2> pair{};
      ASSERT_EQ(parse_many(text + good, good.size(), pair), expected ? 2U : 0U) << text;
      ASSERT_TRUE(pair[0] == expected.value_or(TypeParam{})) << text;
      ASSERT_EQ(parse_many(good + text, good.size(), pair), expected ? 2U : 1U) << text;
      ASSERT_TRUE(pair[0] == ids[0] && pair[1] == expected.value_or(TypeParam{})) << text;
    }
  }
}

TYPED_TEST(Chars, ShortTextIsRefusedWithoutReadingPastIt) {
  const GuardedPage page;
  const std::string good = reference::text_of(seeded_ids<TypeParam>(1)[0]);
  for (std::size_t size = 0; size < good.size(); ++size) {
    const std::span<char> text = page.at<char>(GuardedPage::Edge::end, size);
    good.copy(text.data(), size);
    TypeParam id;
    const ParseResult result = from_chars(text.data(), text.data() + size, id);
    EXPECT_EQ(result.ec, Errc::invalid_length);
    EXPECT_EQ(result.ptr, text.data() + size);
    EXPECT_FALSE(TypeParam::try_parse({text.data(), size}));
  }
}

TYPED_TEST(Chars, BatchesWriteWhatSingleCallsDo) {
  const std::vector<TypeParam> ids = seeded_ids<TypeParam>(500);
  std::string text(ids.size() * TypeParam::text_size, '~');
  format_many(ids, text, TypeParam::text_size);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ASSERT_EQ(text.substr(i * TypeParam::text_size, TypeParam::text_size), formatted(ids[i]));
  }
}

TYPED_TEST(Chars, ShortRoomIsLeftAlone) {
  std::string text(TypeParam::text_size - 1, '~');
  const auto result = to_chars(text.data(), text.data() + text.size(), TypeParam{});
  EXPECT_EQ(result.ec, std::errc::value_too_large);
  EXPECT_EQ(result.ptr, text.data() + text.size());
  EXPECT_EQ(text, std::string(text.size(), '~'));
}

TYPED_TEST(Chars, OneIdStaysInsideItsBuffers) {
  const GuardedPage text_page;
  const GuardedPage id_page;
  const TypeParam expected = seeded_ids<TypeParam>(1)[0];
  for (const auto edge : both_edges) {
    char* first = text_page.at<char>(edge, TypeParam::text_size).data();
    char* last = first + TypeParam::text_size;
    TypeParam& id = id_page.at<TypeParam>(edge, 1)[0];
    id = expected;
    EXPECT_EQ(to_chars(first, last, id).ptr, last);
    id = {};
    EXPECT_EQ(from_chars(first, last, id).ptr, last);
    EXPECT_TRUE(id == expected);
  }
}

TYPED_TEST(Chars, BatchesStayInsideTheirRecords) {
  const GuardedPage text_page;
  const GuardedPage id_page;
  for (std::size_t count = 0; count <= 9; ++count) {
    const std::vector<TypeParam> expected = seeded_ids<TypeParam>(count);
    for (const std::size_t gap : {0U, 1U, 2U, 7U, 64U}) {
      const std::size_t stride = TypeParam::text_size + gap;
      const std::string records = records_of(expected, stride);
      for (const auto edge : both_edges) {
        const std::span<char> text = text_page.at<char>(edge, records.size());
        const std::span<TypeParam> ids = id_page.at<TypeParam>(edge, count);
        std::ranges::fill(text, '~');
        std::ranges::copy(expected, ids.begin());
        format_many(ids, text, stride);
        ASSERT_EQ(std::string_view(text.data(), text.size()), records);
        std::ranges::fill(ids, TypeParam{});
        ASSERT_EQ(parse_many({text.data(), text.size()}, stride, ids), count);
        ASSERT_TRUE(std::ranges::equal(ids, expected));
      }
    }
  }
}

TYPED_TEST(Chars, BatchStopsAtTheFirstBadRecord) {
  constexpr std::size_t stride = TypeParam::text_size + 1;
  const std::vector<TypeParam> all = seeded_ids<TypeParam>(9);
  for (std::size_t bad = 0; bad < all.size(); ++bad) {
    std::string text = records_of(all, stride);
    text[bad * stride + 5] = '!';
    std::vector<TypeParam> ids(all.size());
    EXPECT_EQ(parse_many(text, stride, ids), bad);
    for (std::size_t i = 0; i < all.size(); ++i) {
      EXPECT_TRUE(ids[i] == (i < bad ? all[i] : TypeParam{})) << i << " of " << bad;
    }
  }
}

TYPED_TEST(Chars, BatchRefusesRecordsThatDoNotFit) {
  constexpr std::size_t width = TypeParam::text_size;
  constexpr std::size_t wraps_to_zero = std::numeric_limits<std::size_t>::max() / 2 + 1;
  std::vector<TypeParam> ids(3);
  for (const auto& [room, stride] : std::vector<std::pair<std::size_t, std::size_t>>{
           {200, width - 1}, {200, 0}, {3 * width - 1, width}, {0, width}, {200, wraps_to_zero}}) {
    std::string text(room, '0');
    EXPECT_THROW(format_many(ids, text, stride), std::invalid_argument) << room << ' ' << stride;
    EXPECT_THROW(parse_many(text, stride, ids), std::invalid_argument) << room << ' ' << stride;
  }
}

TEST(UlidChars, FirstDigitAboveSevenIsTooLarge) {
  const std::string_view text = "81JEJW4ZGGFAY9VVR14D2PF2DB";
  Ulid id;
  EXPECT_EQ(from_chars(text.data(), text.data() + text.size(), id).ec, Errc::value_too_large);
}

std::string alphabet_of(std::size_t size) {
  std::string alphabet(size, '\0');
  std::iota(alphabet.rbegin(), alphabet.rend(), '!');
  return alphabet;
}

TEST(Symbols, EachIsMadeByAsManyByteValuesAsAnyOther) {
  std::vector<std::uint8_t> random(256);
  std::iota(random.begin(), random.end(), std::uint8_t{0});
  for (std::size_t size = 1; size <= 256; ++size) {
    const std::string alphabet = alphabet_of(size);
    std::string symbols(random.size(), '\0');
    symbols.resize(detail::encode_symbols(detail::SymbolTable(alphabet), random.data(),
                                          random.size(), symbols.data()));
    ASSERT_EQ(symbols, reference::symbols_of(random, alphabet)) << size;
    for (const char symbol : {alphabet.front(), alphabet.back()}) {
      ASSERT_EQ(std::ranges::count(symbols, symbol), 256 / size) << size;
    }
  }
}

TEST(Symbols, StayInsideTheirBuffers) {
  const GuardedPage random_page;
  const GuardedPage text_page;
  for (const std::size_t size : {2U, 16U, 62U, 64U, 128U, 129U, 256U}) {
    const std::string alphabet = alphabet_of(size);
    const detail::SymbolTable table(alphabet);
    for (std::size_t count = 0; count <= 130; ++count) {
      const std::vector<std::uint8_t> bytes = seeded_bytes(count);
      for (const auto edge : both_edges) {
        std::uint8_t* random = random_page.at<std::uint8_t>(edge, count).data();
        char* text = text_page.at<char>(edge, count).data();
        std::ranges::copy(bytes, random);
        const std::size_t written = detail::encode_symbols(table, random, count, text);
        ASSERT_EQ(std::string_view(text, written), reference::symbols_of(bytes, alphabet));
      }
    }
  }
}

// Made before main, and before the constructors of the library's own files.
const std::string text_before_main = formatted(namespaces::dns);

TEST(Dispatch, WorksInStaticConstructors) {
  EXPECT_EQ(text_before_main, "6ba7b810-9dad-11d1-80b4-00c04fd430c8");
}

#if defined(__x86_64__) && defined(__GLIBC__)
TEST(Dispatch, SeesTheCpuAsTheCompilerDoes) {
  EXPECT_EQ(detail::avx2::kernel.runs_here(), __builtin_cpu_supports("avx2") != 0);
  EXPECT_EQ(detail::avx512::kernel.runs_here(),
            __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2"));
}
#endif

TEST(Dispatch, HonoursANameOnlyIfTheCpuRunsThatKernel) {
  const auto kernels = detail::built_kernels();
  const detail::Kernel* fastest =
      *std::ranges::find_if(kernels, [](const auto* kernel) { return kernel->runs_here(); });
  for (const detail::Kernel* kernel : kernels) {
    EXPECT_EQ(&detail::choose_kernel(kernel->name), kernel->runs_here() ? kernel : fastest);
  }
  for (const std::string_view name : {"", "mmx", "avx", "portable "}) {
    EXPECT_EQ(&detail::choose_kernel(name), fastest) << name;
  }
}

}  // namespace
}  // namespace idmill::kernel_test
