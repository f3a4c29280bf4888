#pragma once

// Seeded columns of ids, for the tests of what reads them.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "idmill/alphabet.hpp"
#include "idmill/build.hpp"
#include "idmill/layout.hpp"

namespace idmill::test {

/// 2026-01-01.
inline constexpr Timestamp population_now{std::chrono::milliseconds{1'767'225'600'000}};

class Population {
 public:
  /// Time-ordered ids start a year before `population_now`, and come `step` apart.
  explicit Population(std::uint64_t seed,
                      std::chrono::milliseconds step = std::chrono::milliseconds{100})
      : random_(seed), step_(step) {}

  Uuid hash() { return Uuid(detail::bytes_of({random_(), random_()})); }
  Uuid v4() { return make_uuid4(hash().bytes()); }
  Uuid v7() { return *make_uuid7(tick(), hash().bytes()); }
  Uuid v1() { return *make_uuid1(tick(), 0x1234, {2, 0x42, 0xac, 0x11, 0, 2}); }
  Uuid ulid() { return to_uuid(*make_ulid(tick(), hash().bytes())); }

  std::string nanoid(std::size_t length = default_nanoid_length,
                     std::string_view symbols = Alphabet::default_symbols) {
    std::string text(length, ' ');
    for (char& c : text) {
      c = symbols[below(symbols.size())];
    }
    return text;
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

 private:
  Timestamp tick() { return time_ += step_; }

  std::mt19937_64 random_;
  std::chrono::milliseconds step_;
  Timestamp time_ = population_now - std::chrono::days(365);
};

}  // namespace idmill::test
