#include "idmill/classify.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/classify/hypotheses.hpp"
#include "analysis/classify/mixture.hpp"
#include "analysis/classify/token_census.hpp"
#include "analysis/symbols.hpp"

namespace idmill {
namespace {

void merge_group(std::vector<IdGroup>& groups, const IdGroup& more) {
  // Prefixes give ids of one kind several lengths.
  const bool is_by_length = more.nanoid || detail::family_of(more.kind).stands_out;
  const auto same = std::ranges::find_if(groups, [&](const IdGroup& group) {
    return group.kind == more.kind && group.layout == more.layout &&
           (!is_by_length || group.example.size() == more.example.size());
  });
  if (same == groups.end()) {
    groups.push_back(more);
    return;
  }
  same->count += more.count;
  same->future += more.future;
  detail::widen_span(*same, more.earliest);
  detail::widen_span(*same, more.latest);
}

/// Watches whether values end as a v1 or v6 does: in a node that comes again, or in random nodes
/// that all have the multicast bit.
class NodeWatch {
 public:
  void add(const Uuid& stored) {
    const auto [high, low] = detail::words_of(stored.bytes());
    if (!first_) {
      first_ = stored;
    }
    const auto first = detail::words_of(first_->bytes());
    repeats_ = repeats_ || (high != first.high && ((low ^ first.low) & node_bits) == 0);
    all_multicast_ = all_multicast_ && (low & multicast_bit) != 0;
  }

  bool saw_nodes() const noexcept { return repeats_ || all_multicast_; }

 private:
  static constexpr std::uint64_t node_bits = (std::uint64_t{1} << 48) - 1;
  static constexpr std::uint64_t multicast_bit = std::uint64_t{1} << 40;

  std::optional<Uuid> first_;
  bool repeats_ = false;
  bool all_multicast_ = true;
};

/// Watches whether the values are all one value.
class LoneValueWatch {
 public:
  void add(const Uuid& stored) {
    is_alone_ = is_alone_ && last_.value_or(stored) == stored;
    last_ = stored;
  }

  detail::HypothesisSet provable() const noexcept {
    return last_ && is_alone_ ? detail::hypotheses_provable_alone(*last_)
                              : ~detail::HypothesisSet{0};
  }

 private:
  std::optional<Uuid> last_;
  bool is_alone_ = true;
};

/// Whether only its bits tell what a value is, where the text of a ULID or a TypeID would.
constexpr bool is_told_by_bits(detail::HypothesisSet fitting) noexcept {
  return (fitting & detail::HypothesisSet{1} << detail::random_hypothesis) != 0;
}

}  // namespace

struct Classifier::State {
  State(Timestamp time, const std::optional<detail::Family>& named)
      : now(time), tokens(time, named) {}

  /// The values that fit one set of hypotheses.
  struct AlikeValues {
    /// What they would be, under each of those in turn.
    std::vector<IdGroup> readings;
    std::uint64_t independent = 0;
  };

  Timestamp now;
  std::map<detail::HypothesisSet, AlikeValues> by_fit;
  std::array<std::uint64_t, names<Form>.size()> forms{};
  detail::TokenCensus tokens;
  NodeWatch of_both_epochs;
  LoneValueWatch told_by_bits;
  /// The starts of recent values.
  std::array<std::uint64_t, 1024> recent{};

  /// Ids made in one burst share their first 52 bits, and with it any chance resemblance to another
  /// kind. They count as evidence once.
  bool is_independent(const Uuid& stored) {
    const std::uint64_t high = detail::words_of(stored.bytes()).high >> 12;
    std::uint64_t& slot = recent[detail::hash_of(detail::bytes_of({high, 0})) % recent.size()];
    return std::exchange(slot, high) != high;
  }

  void add(const Uuid& stored, Form form, detail::HypothesisSet fitting) {
    AlikeValues& alike = by_fit[fitting];
    if (alike.readings.empty()) {
      for (detail::HypothesisSet rest = fitting; rest != 0; rest &= rest - 1) {
        const auto& reading =
            detail::hypotheses()[static_cast<std::size_t>(std::countr_zero(rest))];
        alike.readings.push_back(
            {.kind = reading.kind, .layout = reading.layout, .example = encode(stored, form)});
      }
    }
    if (is_independent(stored) || alike.independent == 0) {
      ++alike.independent;
    }
    if (detail::fits_both_epochs(fitting)) {
      of_both_epochs.add(stored);
    }
    if (is_told_by_bits(fitting)) {
      told_by_bits.add(stored);
    }
    for (IdGroup& group : alike.readings) {
      const auto time = detail::time_when_read_as(stored, group.kind, group.layout);
      ++group.count;
      group.future += time > detail::plausible_times(now).last ? 1U : 0U;
      detail::widen_span(group, time);
    }
  }

  std::vector<IdGroup> groups_of_128_bits() const {
    std::vector<detail::Observation> observations;
    observations.reserve(by_fit.size());
    for (const auto& [fitting, alike] : by_fit) {
      // For a day in 326, a v1 in 16 also reads as a swapped v7, whose times are the rarer by
      // chance. That is one coincidence, however many ids share it.
      const bool coincidence = detail::fits_both_epochs(fitting) && of_both_epochs.saw_nodes();
      const auto possible = is_told_by_bits(fitting) ? fitting & told_by_bits.provable() : fitting;
      observations.push_back({possible, coincidence ? 1 : alike.independent});
    }
    const std::vector<std::size_t> explanations = detail::explain(observations, now);
    std::vector<IdGroup> groups;
    auto explanation = explanations.begin();
    for (const auto& [fitting, alike] : by_fit) {
      const detail::HypothesisSet before = (detail::HypothesisSet{1} << *explanation++) - 1;
      merge_group(groups,
                  alike.readings[static_cast<std::size_t>(std::popcount(fitting & before))]);
    }
    return groups;
  }
};

Classifier::Classifier(Timestamp now) : state_(std::make_unique<State>(now, std::nullopt)) {}
Classifier::Classifier(Timestamp now, const KindSpec& kind)
    : state_(std::make_unique<State>(now, *detail::family_of(kind))) {}
Classifier::Classifier(Classifier&&) noexcept = default;
Classifier& Classifier::operator=(Classifier&&) noexcept = default;
Classifier::~Classifier() = default;

void Classifier::add(const Uuid& stored) {
  state_->add(stored, Form::uuid, detail::hypotheses_fitting(stored, false, state_->now));
}

void Classifier::add(const Uuid& stored, Form form) {
  ++state_->forms[static_cast<std::size_t>(form)];
  if (form == Form::ulid || form == Form::type_id) {
    const auto only =
        form == Form::ulid ? detail::ulid_text_hypothesis : detail::type_id_hypothesis;
    state_->add(stored, form, detail::HypothesisSet{1} << only);
  } else {
    const bool is_hyphenated = form == Form::uuid || form == Form::braced || form == Form::urn;
    state_->add(stored, form, detail::hypotheses_fitting(stored, is_hyphenated, state_->now));
  }
}

void Classifier::add_text(std::string_view text) {
  if (state_->tokens.add_if_named(text)) {
    return;
  }
  // Account numbers can spell a ULID or hex, yet under one real id in a million has no letter.
  const bool may_decode = text.size() == Ulid::text_size || text.size() > Ulid::text_size + 1;
  if (may_decode && !std::ranges::all_of(text, detail::is_ascii_digit)) {
    // A Nano ID of 26 symbols now and then spells a ULID, though seldom one of our time.
    const auto decoded = decode(text);
    const bool stray =
        decoded && decoded->form == Form::ulid &&
        state_->tokens.count_of_length(text.size()) >
            state_->forms[static_cast<std::size_t>(Form::ulid)] &&
        !detail::plausible_times(state_->now).holds(to_ulid(decoded->id).timestamp());
    if (decoded && !stray) {
      add(decoded->id, decoded->form);
      return;
    }
  }
  state_->tokens.add(text);
}

Census Classifier::census() const {
  Census census{.groups = state_->groups_of_128_bits()};
  for (const IdGroup& group : state_->tokens.groups()) {
    merge_group(census.groups, group);
  }
  for (const IdGroup& group : census.groups) {
    census.total += group.count;
  }
  for (IdGroup& group : census.groups) {
    group.share = static_cast<double>(group.count) / static_cast<double>(census.total);
  }
  for (std::size_t i = 0; i < state_->forms.size(); ++i) {
    if (state_->forms[i] > 0) {
      census.forms.push_back({static_cast<Form>(i), state_->forms[i]});
    }
  }
  // Ties are broken, so that every platform gives the same order.
  std::ranges::sort(census.groups, [](const IdGroup& a, const IdGroup& b) {
    return std::tie(b.count, a.kind, a.layout, a.example) <
           std::tie(a.count, b.kind, b.layout, b.example);
  });
  std::ranges::sort(census.forms, [](const FormCount& a, const FormCount& b) {
    return std::tie(b.count, a.form) < std::tie(a.count, b.form);
  });
  return census;
}

}  // namespace idmill
