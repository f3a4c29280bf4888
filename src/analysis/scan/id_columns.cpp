#include "analysis/scan/id_columns.hpp"

#include <algorithm>
#include <iterator>

#include "analysis/scan/column_names.hpp"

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
  const bool may_be_link = traits.is_dump && *best < KeyClaim::called_id &&
                           !columns[key].is_named && columns[key].shape.distinct < 1 &&
                           !names_own_id(columns[key].name, traits.name);
  if (!may_be_link) {
    roles[key] = ColumnRole::key;
  }
  return roles;
}

}  // namespace idmill::detail
