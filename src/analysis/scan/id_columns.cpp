#include "analysis/scan/id_columns.hpp"

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <string>

#include "analysis/column_names.hpp"
#include "idmill/detail/scalar_text.hpp"
#include "text/lowered.hpp"

namespace idmill::detail {
namespace {

/// A column's claim to be the key, from the weakest.
enum class KeyClaim {
  none,
  /// Integers that come first and mostly differ. They are ids only if no other column is.
  last_resort,
  /// Ids that stand for several things in a row, or that only their length suggests.
  weak,
  /// `results[].id`.
  listed_id,
  id,
  called_id,
  declared,
};

KeyClaim claim_of_integers(const ColumnCandidate& column, NameMeaning meaning,
                           const TableTraits& traits) {
  const bool leads = column.position == 0 && column.shape.distinct > 0.5;
  if (meaning >= NameMeaning::perhaps_id || traits.has_one_column ||
      (leads && (meaning == NameMeaning::number || !traits.has_names))) {
    return KeyClaim::id;
  }
  if (column.shape.long_numbers) {
    return KeyClaim::weak;
  }
  return leads && !traits.is_dump ? KeyClaim::last_resort : KeyClaim::none;
}

KeyClaim claim_in_list(const ColumnCandidate& column, NameMeaning meaning) {
  using enum ColumnShape::Holds;
  std::string_view last = column.name.substr(column.name.rfind('.') + 1);
  last = last.substr(0, last.find('['));
  if (column.shape.holds == other_text ||
      (column.shape.holds == integers && meaning < NameMeaning::perhaps_id &&
       !column.shape.long_numbers)) {
    return KeyClaim::none;
  }
  return meaning_of_name(last) == NameMeaning::key ? KeyClaim::listed_id : KeyClaim::weak;
}

KeyClaim claim_of(const ColumnCandidate& column, const TableTraits& traits) {
  using enum ColumnShape::Holds;
  const NameMeaning meaning = meaning_of_name(column.name);
  const ColumnShape::Holds holds = column.shape.holds;
  if (traits.only_128_bits && holds != bits128 && !column.is_named) {
    return KeyClaim::none;
  }
  if (column.is_primary && holds != other_text) {
    return KeyClaim::declared;
  }
  if (meaning == NameMeaning::key) {
    return KeyClaim::called_id;
  }
  if (column.is_named) {
    return KeyClaim::id;
  }
  if (column.name.find("[]") != std::string_view::npos) {
    return claim_in_list(column, meaning);
  }
  if (holds == integers) {
    return claim_of_integers(column, meaning, traits);
  }
  if (holds == other_text) {
    const bool is_first_id = column.position == 0 && meaning == NameMeaning::id;
    return is_first_id ? KeyClaim::id : KeyClaim::none;
  }
  return KeyClaim::id;
}

bool name_has_any(const ColumnCandidate& column, std::initializer_list<std::string_view> parts) {
  const std::string name = lowered(column.name);
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

/// Whether the rows are lines of a log, many of which may be about what `first_id` names.
bool is_log(std::span<const ColumnCandidate> columns, const ColumnCandidate& first_id,
            const TableTraits& traits) {
  const auto has_column = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(columns, [&](const ColumnCandidate& column) {
      const std::string_view last = column.name.substr(column.name.rfind('.') + 1);
      return std::ranges::any_of(names,
                                 [&](std::string_view name) { return same_name(last, name); });
    });
  };
  const bool has_message = has_column({"msg", "message", "event", "body", "@m", "@mt"});
  const bool has_level = has_column({"level", "lvl", "levelname", "loglevel", "log_level",
                                     "severity", "severitytext", "logger", "@l"});
  const bool traces = name_has_any(
      first_id, {"request", "reqid", "req_id", "req.id", "trace", "correlation", "span"});
  // A table of requests starts with its key, and a log with its time.
  return (has_message && has_level) ||
         (traces && !traits.has_one_column &&
          (has_message || has_level || traits.is_json || first_id.position > 0));
}

}  // namespace

std::vector<ColumnRole> roles_of_columns(std::span<const ColumnCandidate> columns,
                                         const TableTraits& traits) {
  std::vector<KeyClaim> claims;
  std::vector<ColumnRole> roles;
  for (const ColumnCandidate& column : columns) {
    claims.push_back(claim_of(column, traits));
    roles.push_back(claims.back() > KeyClaim::last_resort ? ColumnRole::id : ColumnRole::none);
  }
  const auto best = std::ranges::max_element(claims);
  if (!traits.wants_key || best == claims.end() || *best == KeyClaim::none) {
    return roles;
  }
  const auto key = static_cast<std::size_t>(std::distance(claims.begin(), best));
  const ColumnCandidate& column = columns[key];
  const bool is_guess = *best < KeyClaim::called_id && !column.is_named;
  const bool may_be_link =
      traits.has_composite_key ||
      (traits.is_dump && column.shape.distinct < 1 && !names_own_id(column.name, traits.name));
  const bool may_repeat = may_be_link || (!traits.is_dump && is_log(columns, column, traits));
  if (!is_guess || !may_repeat) {
    roles[key] = ColumnRole::key;
  }
  return roles;
}

}  // namespace idmill::detail
