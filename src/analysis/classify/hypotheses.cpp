#include "analysis/classify/hypotheses.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/byte_order.hpp"

namespace idmill::detail {
namespace {

// A cost of 10 lets chance through about once in 250,000 columns. Rarer things cost more, which
// also settles ties. At 8, "random" wins over a lone value in an odd layout that has no time.
constexpr auto hypothesis_table = std::to_array<Hypothesis>({
    {Kind::unknown, Layout::rfc, Dated::any, 8},
    {Kind::ulid, Layout::rfc, Dated::any, 0},
    {Kind::type_id, Layout::rfc, Dated::any, 0},
    {Kind::nil, Layout::rfc, Dated::any, 0},
    {Kind::max, Layout::rfc, Dated::any, 0},
    {Kind::v4, Layout::rfc, Dated::any, 10},
    {Kind::v3, Layout::rfc, Dated::any, 11},
    {Kind::v5, Layout::rfc, Dated::any, 11},
    {Kind::v8, Layout::rfc, Dated::any, 11},
    {Kind::v7, Layout::rfc, Dated::plausible, 10},
    {Kind::v7, Layout::rfc, Dated::near, 11},
    {Kind::v7, Layout::rfc, Dated::any, 12},
    {Kind::v1, Layout::rfc, Dated::plausible, 10},
    {Kind::v1, Layout::rfc, Dated::any, 12},
    {Kind::v6, Layout::rfc, Dated::plausible, 11},
    {Kind::v6, Layout::rfc, Dated::any, 12},
    {Kind::ulid, Layout::rfc, Dated::plausible, 12},
    {Kind::ulid, Layout::rfc, Dated::counted, 14},
    {Kind::ulid, Layout::rfc, Dated::near, 13},
    {Kind::sqlserver, Layout::sqlserver, Dated::plausible, 12},
    {Kind::sqlserver, Layout::sqlserver, Dated::near, 16},
    {Kind::ef_core, Layout::rfc, Dated::plausible, 13},
    {Kind::newsequentialid, Layout::rfc, Dated::plausible, 12},
    {Kind::newsequentialid, Layout::rfc, Dated::clockless, 12},
    {Kind::v7, Layout::dotnet, Dated::plausible, 13},
    {Kind::v7, Layout::dotnet, Dated::near, 16},
    {Kind::v1, Layout::dotnet, Dated::plausible, 14},
    {Kind::v6, Layout::dotnet, Dated::plausible, 15},
    {Kind::v4, Layout::dotnet, Dated::any, 13},
    {Kind::v3, Layout::dotnet, Dated::any, 15},
    {Kind::v5, Layout::dotnet, Dated::any, 15},
    {Kind::v8, Layout::dotnet, Dated::any, 15},
    {Kind::ulid, Layout::dotnet, Dated::plausible, 15},
    {Kind::v7, Layout::mysql_swap, Dated::plausible, 13},
    {Kind::v7, Layout::mysql_swap, Dated::near, 16},
    {Kind::v1, Layout::mysql_swap, Dated::plausible, 11},
    {Kind::v6, Layout::mysql_swap, Dated::plausible, 15},
    {Kind::v4, Layout::mysql_swap, Dated::any, 13},
    {Kind::v3, Layout::mysql_swap, Dated::any, 15},
    {Kind::v5, Layout::mysql_swap, Dated::any, 15},
    {Kind::v8, Layout::mysql_swap, Dated::any, 15},
    {Kind::ulid, Layout::mysql_swap, Dated::plausible, 15},
    {Kind::v7, Layout::java_legacy, Dated::plausible, 14},
    {Kind::v1, Layout::java_legacy, Dated::plausible, 15},
    {Kind::v6, Layout::java_legacy, Dated::plausible, 16},
    {Kind::v4, Layout::java_legacy, Dated::any, 14},
    {Kind::v3, Layout::java_legacy, Dated::any, 16},
    {Kind::v5, Layout::java_legacy, Dated::any, 16},
});
static_assert(hypothesis_table.size() <= std::numeric_limits<HypothesisSet>::digits);

/// For each value of an enumeration, the hypotheses after the first three that have it.
template <std::size_t Values, class Enum>
constexpr std::array<HypothesisSet, Values> index_hypotheses(Enum Hypothesis::* member) {
  std::array<HypothesisSet, Values> sets{};
  for (std::size_t i = type_id_hypothesis + 1; i < hypothesis_table.size(); ++i) {
    sets[static_cast<std::size_t>(hypothesis_table[i].*member)] |= HypothesisSet{1} << i;
  }
  return sets;
}

constexpr auto hypotheses_by_kind = index_hypotheses<names<Kind>.size()>(&Hypothesis::kind);
constexpr auto hypotheses_by_layout = index_hypotheses<names<Layout>.size()>(&Hypothesis::layout);
constexpr auto hypotheses_by_date = index_hypotheses<5>(&Hypothesis::dated);

// Starts after 1970, so that small numbers held in 16 bytes are not taken for times.
constexpr TimeWindow near_times{start_of_year(1971), start_of_year(2200)};

constexpr HypothesisSet having(const auto& sets, auto value) noexcept {
  return sets[static_cast<std::size_t>(value)];
}

HypothesisSet hypotheses_for(Kind kind, Layout layout, std::optional<Timestamp> time,
                             const TimeWindow& plausible) noexcept {
  HypothesisSet dated = having(hypotheses_by_date, Dated::any);
  if (time && plausible.holds(*time)) {
    dated |= having(hypotheses_by_date, Dated::plausible);
  }
  if (time && near_times.holds(*time)) {
    dated |= having(hypotheses_by_date, Dated::near);
  }
  return having(hypotheses_by_kind, kind) & having(hypotheses_by_layout, layout) & dated;
}

/// As `undo_layout`, without its Result. For sqlserver, only the time is put in its place.
Uuid in_text_order(const Uuid& stored, Layout layout) noexcept {
  switch (layout) {
    case Layout::dotnet:
      return Uuid(unpermute(stored.bytes(), dotnet_byte_order));
    case Layout::mysql_swap:
      return Uuid(unpermute(stored.bytes(), swap_byte_order));
    case Layout::java_legacy:
      return Uuid(unpermute(stored.bytes(), java_byte_order));
    case Layout::sqlserver:
      return Uuid(permute(stored.bytes(), sqlguid_byte_order));
    case Layout::rfc:
      break;
  }
  return stored;
}

}  // namespace

std::span<const Hypothesis> hypotheses() noexcept { return hypothesis_table; }

HypothesisSet hypotheses_fitting(const Uuid& stored, bool is_hyphenated, Timestamp now) noexcept {
  const TimeWindow plausible = plausible_times(now);
  HypothesisSet fitting = HypothesisSet{1} << random_hypothesis;
  for (const Layout layout :
       {Layout::rfc, Layout::dotnet, Layout::mysql_swap, Layout::java_legacy}) {
    const Uuid id = in_text_order(stored, layout);
    fitting |= hypotheses_for(marked_kind(id), layout, id.timestamp(), plausible);
    fitting |= hypotheses_for(Kind::ulid, layout, to_ulid(id).timestamp(), plausible);
  }
  if (const auto time = time_when_read_as(stored, Kind::sqlserver, Layout::sqlserver)) {
    fitting |= hypotheses_for(Kind::sqlserver, Layout::sqlserver, time, plausible);
  }
  if (stored.bytes()[6] < 0x80 && plausible.holds(to_ulid(stored).timestamp())) {
    fitting |= having(hypotheses_by_date, Dated::counted);
  }
  if (is_clockless_sequential_id(stored)) {
    return fitting | having(hypotheses_by_date, Dated::clockless);
  }
  const Kind sequential = sequential_guid_kind(stored, now);
  if (sequential == Kind::ef_core || (sequential == Kind::newsequentialid && is_hyphenated)) {
    fitting &=
        ~(having(hypotheses_by_kind, Kind::v1) & having(hypotheses_by_layout, Layout::dotnet));
    fitting |=
        having(hypotheses_by_kind, sequential) & having(hypotheses_by_date, Dated::plausible);
  }
  return fitting;
}

HypothesisSet hypotheses_provable_alone(const Uuid& stored) noexcept {
  const Kind marked = marked_kind(stored);
  if (marked != Kind::v3 && marked != Kind::v4 && marked != Kind::v5) {
    return ~HypothesisSet{0};
  }
  // EF Core's GUIDs carry a v4's version.
  return (having(hypotheses_by_kind, marked) | having(hypotheses_by_kind, Kind::ef_core)) &
         having(hypotheses_by_layout, Layout::rfc);
}

bool fits_both_epochs(HypothesisSet fitting) noexcept {
  const auto fits = [fitting](Kind kind) {
    return (fitting & having(hypotheses_by_kind, kind) &
            having(hypotheses_by_date, Dated::plausible)) != 0;
  };
  return (fits(Kind::v1) || fits(Kind::v6) || fits(Kind::newsequentialid)) &&
         (fits(Kind::v7) || fits(Kind::sqlserver));
}

double chance_of_fitting(const Hypothesis& hypothesis, Timestamp now) noexcept {
  const Kind kind = hypothesis.kind;
  if (kind == Kind::nil || kind == Kind::max) {
    return 0x1p-128;
  }
  const double marks = kind == Kind::unknown || kind == Kind::ulid ? 1 : 1.0 / 64;
  if (hypothesis.dated == Dated::any) {
    return marks;
  }
  const auto share_of = [](TimeWindow window, double all_milliseconds) {
    return std::max(1.0, static_cast<double>((window.last - window.first).count())) /
           all_milliseconds;
  };
  if (kind == Kind::ef_core) {
    // It has a version, and no variant.
    return share_of(plausible_times(family_of(kind), now), 0x1p64 / 10'000) / 16;
  }
  TimeWindow window = hypothesis.dated == Dated::near ? near_times : plausible_times(now);
  if (hypothesis.dated == Dated::clockless) {
    window = {start_of_year(1601), start_of_year(1602)};
  }
  const bool is_gregorian = kind == Kind::v1 || kind == Kind::v6 || kind == Kind::newsequentialid;
  return (hypothesis.dated == Dated::counted ? 0.5 : marks) *
         share_of(window, is_gregorian ? 0x1p60 / 10'000 : 0x1p48);
}

std::optional<Timestamp> time_when_read_as(const Uuid& stored, Kind kind, Layout layout) noexcept {
  const Uuid id = in_text_order(stored, layout);
  if (kind == Kind::ef_core || kind == Kind::newsequentialid) {
    const auto time = kind == Kind::ef_core ? ef_core_time(id) : sequential_id_time(id);
    return time ? std::optional(whole_ms(*time)) : std::nullopt;
  }
  constexpr TimeWindow this_century{start_of_year(2000), start_of_year(2100)};
  if (kind == Kind::ulid || (kind == Kind::sqlserver && marked_kind(stored) == Kind::v8) ||
      (kind == Kind::type_id && wraps_ulid(id, this_century))) {
    return to_ulid(id).timestamp();
  }
  const bool fits = kind == Kind::type_id || (kind != Kind::sqlserver && marked_kind(id) == kind);
  return fits ? id.timestamp() : std::nullopt;
}

}  // namespace idmill::detail
