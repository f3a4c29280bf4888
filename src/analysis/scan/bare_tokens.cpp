#include "analysis/scan/bare_tokens.hpp"

#include <algorithm>
#include <utility>

#include "analysis/scan/packed_text.hpp"
#include "analysis/symbols.hpp"
#include "idmill/alphabet.hpp"
#include "text/trim.hpp"

namespace idmill::detail {
namespace {

bool is_token_of(const Census& census, std::string_view token) {
  return std::ranges::any_of(census.groups, [&](const IdGroup& group) {
    return group.kind == Kind::integer ? is_integer_key(token)
                                       : group.example.size() == token.size();
  });
}

}  // namespace

void BareTokens::add(std::string_view line) {
  // A spreadsheet pads each row with the separators of its empty cells.
  line = line.substr(0, line.find_last_not_of(",; \t") + 1);
  const std::string_view token = trim_id(line);
  if (token.empty() || !std::ranges::all_of(token, is_url_symbol)) {
    return;
  }
  classifier_.add_text(token);
  if (token.size() <= default_nanoid_length) {
    packed_.push_back(pack_text(token));
  }
}

void BareTokens::describe(ScanReport& report) {
  Census census = classifier_.census();
  census.total = 0;
  std::erase_if(census.groups, [](const IdGroup& group) { return group.kind == Kind::unknown; });
  for (const IdGroup& group : census.groups) {
    census.total += group.count;
  }
  if (census.total * 2 <= report.lines) {
    return;
  }
  bool all_kept = true;
  for (IdGroup& group : census.groups) {
    group.share = static_cast<double>(group.count) / static_cast<double>(census.total);
    all_kept = all_kept && group.example.size() <= default_nanoid_length;
  }
  // Titles may repeat, on each page of a report.
  std::erase_if(packed_,
                [&](const Uuid& packed) { return !is_token_of(census, unpack_text(packed)); });
  report.duplicates = all_kept ? std::optional(duplicates_in(packed_, unpack_text)) : std::nullopt;
  report.census = std::move(census);
}

}  // namespace idmill::detail
