#include "analysis/scan/bare_tokens.hpp"

#include <algorithm>
#include <utility>

#include "analysis/symbols.hpp"
#include "idmill/alphabet.hpp"
#include "text/trim.hpp"

namespace idmill::detail {
namespace {

bool is_token_of(const Census& census, std::string_view token) {
  return std::ranges::any_of(census.groups, [&](const IdGroup& group) {
    return group.nanoid ? group.nanoid->length == token.size() : is_integer_key(token);
  });
}

/// A set bit, then six for each symbol: 21 symbols fill 127 bits.
Uuid pack_token(std::string_view token) {
  Words words{0, 1};
  for (const char c : token) {
    words = append_bits(words, 6, static_cast<int>(Alphabet::default_symbols.find(c)));
  }
  return Uuid(bytes_of(words));
}

std::string unpack_token(const Uuid& packed) {
  std::string token;
  for (auto words = words_of(packed.bytes()); words > Words{0, 1};
       words = {words.high >> 6, (words.low >> 6) | (words.high << 58)}) {
    token += Alphabet::default_symbols[static_cast<std::size_t>(words.low & 63)];
  }
  std::ranges::reverse(token);
  return token;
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
    packed_.push_back(pack_token(token));
  }
}

void BareTokens::describe(ScanReport& report) {
  Census census = classifier_.census();
  const std::uint64_t all = std::exchange(census.total, 0);
  std::erase_if(census.groups, [](const IdGroup& group) {
    return group.kind != Kind::nanoid && group.kind != Kind::integer;
  });
  for (const IdGroup& group : census.groups) {
    census.total += group.count;
  }
  if (census.total * 2 <= all) {
    return;
  }
  bool all_kept = true;
  for (IdGroup& group : census.groups) {
    group.share = static_cast<double>(group.count) / static_cast<double>(census.total);
    all_kept = all_kept && group.example.size() <= default_nanoid_length;
  }
  // Titles may repeat, on each page of a report.
  std::erase_if(packed_,
                [&](const Uuid& packed) { return !is_token_of(census, unpack_token(packed)); });
  report.duplicates = all_kept ? std::optional(duplicates_in(packed_, unpack_token)) : std::nullopt;
  report.census = std::move(census);
}

}  // namespace idmill::detail
