#include <gtest/gtest.h>

#include <string>

#include "idmill/generate.hpp"
#include "support/generation.hpp"

namespace idmill::test {
namespace {

TEST(Nanoid, Has21SafeSymbolsByDefault) {
  // Enough to cross from the kernel's bytes to the pool's, and from one pool to the next.
  for (int i = 0; i < 2000; ++i) {
    ASSERT_EQ(*Alphabet().length_of(nanoid()), 21);
  }
  EXPECT_EQ(*Alphabet().length_of(NanoidGenerator().next()), 21);
}

TEST(Nanoid, FillsExactlyItsSpan) {
  for (const std::size_t size : {0U, 1U, 21U, 4097U, 100'000U}) {
    std::string text(size + 2, '!');
    fill_nanoid(std::span(text).subspan(1, size));
    EXPECT_EQ(text.front(), '!');
    EXPECT_EQ(text.find_first_not_of(Alphabet::default_symbols, 1), size + 1);
  }
}

TEST(Nanoid, RefusesALengthOutsideItsLimits) {
  EXPECT_EQ(nanoid(1).size(), 1);
  EXPECT_EQ(nanoid(4096).size(), 4096);
  for (const std::size_t length : {std::size_t{0}, std::size_t{4097}, std::size_t{0} - 3}) {
    EXPECT_EQ(error_of([&] { nanoid(length); }), Errc::invalid_length);
    EXPECT_EQ(error_of([&] { nanoid(length, Alphabet()); }), Errc::invalid_length);
    EXPECT_EQ(error_of([&] { NanoidGenerator({.length = length}).next(); }), Errc::invalid_length);
  }
  EXPECT_EQ(NanoidGenerator::make({.length = 4097}).error().reason,
            "a Nano ID has 1 to 4096 symbols, not 4097");
}

TEST(Nanoid, CountsWholeCodePoints) {
  for (const char* symbols : {"😀😁😂", "aé€😀"}) {
    const Alphabet alphabet = *Alphabet::make(symbols);
    EXPECT_EQ(*alphabet.length_of(nanoid(6, alphabet)), 6);
    EXPECT_EQ(*alphabet.length_of(nanoid(4096, alphabet)), 4096);
  }
}

TEST(Nanoid, DropsTheBytesThatWouldBiasIt) {
  NanoidGenerator generator({4, *Alphabet::make("abc"), scripted({255, 0, 254, 255, 255, 4, 3})});
  EXPECT_EQ(generator.next(), "acba");
}

TEST(Nanoid, ASeedRepeatsHoweverIdsAreBatched) {
  for (const char* symbols : {"0123456789", "aé€"}) {
    const NanoidOptions options{7, *Alphabet::make(symbols), seeded_entropy(3)};
    NanoidGenerator single(options);
    std::string expected = "ids:";
    for (int i = 0; i < 1500; ++i) {
      expected += single.next() + "\r\n";
    }
    std::string text = "ids:";
    NanoidGenerator::make(options).value().append(text, 1500, "\r\n");
    EXPECT_EQ(text, expected);
  }
}

TEST(Nanoid, GivesNoIdWithoutEntropy) {
  NanoidGenerator generator({.entropy = scripted(std::vector<std::uint8_t>(5000))});
  std::string text = "kept";
  EXPECT_EQ(generator.try_append(text, 1000), Errc::entropy_failure);
  EXPECT_EQ(text, "kept");
}

TEST(Nanoid, DoesNotHangOnStuckEntropy) {
  NanoidGenerator generator({1, *Alphabet::make("abc"), every_byte(0xff)});
  EXPECT_EQ(error_of([&] { generator.next(); }), Errc::entropy_failure);
}

}  // namespace
}  // namespace idmill::test
