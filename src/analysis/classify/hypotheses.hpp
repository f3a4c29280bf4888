#pragma once

// The ways in which 16 stored bytes may have come about.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "analysis/plausible.hpp"
#include "idmill/layout.hpp"

namespace idmill::detail {

/// The times that a hypothesis accepts. `near` also takes those of a badly set clock,
/// `clockless` is for a counter in place of the time, and `counted` for a plausible time with a
/// counter after it that starts in its lower half, as in idmill's own ULIDs.
enum class Dated { any, plausible, near, clockless, counted };

struct Hypothesis {
  Kind kind;
  Layout layout;
  Dated dated;
  /// The evidence that it takes to be believed, as a natural logarithm of odds.
  double cost;
};

/// Bit i stands for `hypotheses()[i]`.
using HypothesisSet = std::uint64_t;

/// The first three: random bits, which every value fits, and the two that only text can show.
inline constexpr std::size_t random_hypothesis = 0;
inline constexpr std::size_t ulid_text_hypothesis = 1;
inline constexpr std::size_t type_id_hypothesis = 2;

std::span<const Hypothesis> hypotheses() noexcept;

/// A v1 in .NET's byte order has the bits of a NEWSEQUENTIALID(). It is taken for that if the value
/// `is_hyphenated`, as SQL Server shows its GUIDs.
HypothesisSet hypotheses_fitting(const Uuid& stored, bool is_hyphenated, Timestamp now) noexcept;

/// Those that this value can prove with no other beside it. One v4 in 1,000 also has a plausible
/// time in another byte order, so a version that holds no time is taken at its word.
HypothesisSet hypotheses_provable_alone(const Uuid& stored) noexcept;

/// Whether a value that fits these has a plausible time both as a v1 or v6 and as a v7.
bool fits_both_epochs(HypothesisSet fitting) noexcept;

/// The share of all 128-bit values that fit.
double chance_of_fitting(const Hypothesis& hypothesis, Timestamp now) noexcept;

/// The time in a value of this kind and layout. Empty when it holds none, or is of another kind.
std::optional<Timestamp> time_when_read_as(const Uuid& stored, Kind kind, Layout layout) noexcept;

}  // namespace idmill::detail
