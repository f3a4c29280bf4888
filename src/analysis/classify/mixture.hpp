#pragma once

// Finds the fewest hypotheses that explain a population.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/classify/hypotheses.hpp"

namespace idmill::detail {

/// So many independent values fit exactly these hypotheses.
struct Observation {
  HypothesisSet fitting = 0;
  std::uint64_t count = 0;
};

/// For each observation, the index of the hypothesis that most likely made it. Shares are fitted
/// by expectation maximisation; then hypotheses are dropped, one by one, for as long as one adds
/// less to the likelihood than it costs.
std::vector<std::size_t> explain(std::span<const Observation> observations, Timestamp now);

}  // namespace idmill::detail
