#include "analysis/classify/mixture.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace idmill::detail {
namespace {

using PerHypothesis = std::array<double, std::numeric_limits<HypothesisSet>::digits>;

template <class Visit>
void for_each_hypothesis(HypothesisSet set, Visit visit) {
  for (; set != 0; set &= set - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(set)));
  }
}

class Mixture {
 public:
  struct Fit {
    HypothesisSet believed = 0;
    PerHypothesis shares{};
    /// The log likelihood less the costs. Minus infinity when some value is left unexplained.
    double score = 0;
  };

  Mixture(std::span<const Observation> observations, Timestamp now) : observations_(observations) {
    for (const Observation& seen : observations) {
      total_ += static_cast<double>(seen.count);
      candidates_ |= seen.fitting;
    }
    for_each_hypothesis(candidates_, [&](std::size_t i) {
      density_[i] = 1 / chance_of_fitting(hypotheses()[i], now);
    });
  }

  Fit best_fit() const {
    Fit best = fit(candidates_, {}, first_rounds);
    best = fit(without_the_unneeded(best), best.shares, later_rounds);
    for (bool improved = true; improved;) {
      const Fit start = best;
      for_each_hypothesis(start.believed, [&](std::size_t i) {
        const Fit fewer = fit(start.believed ^ (HypothesisSet{1} << i), start.shares, later_rounds);
        best = fewer.score > best.score ? fewer : best;
      });
      improved = best.believed != start.believed;
    }
    return best;
  }

  std::size_t likeliest(const Fit& fit, HypothesisSet fitting) const {
    std::size_t best = random_hypothesis;
    double best_weight = -1;
    for_each_hypothesis(fitting & fit.believed, [&](std::size_t i) {
      if (fit.shares[i] * density_[i] > best_weight) {
        best = i;
        best_weight = fit.shares[i] * density_[i];
      }
    });
    return best;
  }

 private:
  static constexpr int first_rounds = 40;
  static constexpr int later_rounds = 10;

  Fit fit(HypothesisSet believed, const PerHypothesis& start, int rounds) const {
    Fit result{believed, start, -std::numeric_limits<double>::infinity()};
    if (std::ranges::any_of(observations_, [&](const Observation& seen) {
          return (seen.fitting & believed) == 0;
        })) {
      return result;
    }
    // A share that has sunk to nothing could not rise again.
    for_each_hypothesis(believed, [&](std::size_t i) { result.shares[i] += 1 / total_; });
    for (int round = 0; round < rounds; ++round) {
      result.shares = next_shares(result);
    }
    result.score = 0;
    for (const Observation& seen : observations_) {
      result.score += static_cast<double>(seen.count) * std::log(likelihood(result, seen));
    }
    for_each_hypothesis(believed, [&](std::size_t i) { result.score -= hypotheses()[i].cost; });
    return result;
  }

  double likelihood(const Fit& fit, const Observation& seen) const {
    double sum = 0;
    for_each_hypothesis(seen.fitting & fit.believed,
                        [&](std::size_t i) { sum += fit.shares[i] * density_[i]; });
    return sum;
  }

  PerHypothesis next_shares(const Fit& fit) const {
    PerHypothesis shares{};
    for (const Observation& seen : observations_) {
      const double scale = static_cast<double>(seen.count) / total_ / likelihood(fit, seen);
      for_each_hypothesis(seen.fitting & fit.believed,
                          [&](std::size_t i) { shares[i] += scale * fit.shares[i] * density_[i]; });
    }
    return shares;
  }

  /// Saves trying them one by one. With few values the costs must decide, so none is dropped.
  HypothesisSet without_the_unneeded(const Fit& fit) const {
    HypothesisSet kept = fit.believed;
    for_each_hypothesis(total_ < 30 ? 0 : fit.believed, [&](std::size_t i) {
      if (i != random_hypothesis && fit.shares[i] * total_ < 0.01) {
        kept ^= HypothesisSet{1} << i;
      }
    });
    return kept;
  }

  std::span<const Observation> observations_;
  double total_ = 0;
  HypothesisSet candidates_ = 0;
  /// How much likelier a value that fits is under each hypothesis than as random bits.
  PerHypothesis density_{};
};

}  // namespace

std::vector<std::size_t> explain(std::span<const Observation> observations, Timestamp now) {
  const Mixture mixture(observations, now);
  const Mixture::Fit fit = mixture.best_fit();
  std::vector<std::size_t> explanations;
  explanations.reserve(observations.size());
  for (const Observation& seen : observations) {
    explanations.push_back(mixture.likeliest(fit, seen.fitting));
  }
  return explanations;
}

}  // namespace idmill::detail
