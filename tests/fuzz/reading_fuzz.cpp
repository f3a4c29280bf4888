// Finding ids in text, whole and as a stream, and inspecting text.

#include <string>
#include <utility>
#include <vector>

#include "fuzz/fuzz.hpp"
#include "idmill/find.hpp"
#include "idmill/inspect.hpp"

namespace idmill::fuzz {
namespace {

constexpr Timestamp now{std::chrono::milliseconds{1'800'000'000'000}};

using Places = std::vector<std::pair<std::size_t, Uuid>>;

Places found_at_once(std::string_view text, const FindOptions& options) {
  Places places;
  std::size_t from = 0;
  while (const auto found = find_id(text, from, options)) {
    const auto start = static_cast<std::size_t>(found->text.data() - text.data());
    require(start >= from && start + found->text.size() <= text.size());
    const Result<Decoded> alone = decode(found->text, {.form = found->decoded.form});
    require(found->embedded || found->other_kind ||
            (alone && alone->id == found->decoded.id && alone->prefix == found->decoded.prefix));
    places.emplace_back(start, found->decoded.id);
    from = start + found->text.size();
  }
  return places;
}

Places found_in_blocks(std::string_view text, const FindOptions& options, std::size_t block) {
  Places places;
  std::string passed;
  IdFinder finder(options);
  const auto drain = [&] {
    while (const auto piece = finder.next()) {
      passed += piece->before;
      if (piece->id) {
        places.emplace_back(passed.size(), piece->id->decoded.id);
        passed += piece->id->text;
      }
    }
  };
  for (std::size_t at = 0; at < text.size(); at += block) {
    finder.feed(text.substr(at, block));
    drain();
  }
  finder.finish();
  drain();
  require(passed == text);
  return places;
}

void try_inspect(std::string_view text, const InspectOptions& options) {
  const Result<Inspection> inspection = inspect(text, now, options);
  require(static_cast<bool>(inspection) == static_cast<bool>(identify(text, now, options)));
  if (!inspection) {
    require_explained(inspection.error(), text);
    return;
  }
  for (const Field& field : inspection->fields) {
    require(field.offset + field.size <= inspection->text.size());
    require(field.first_bit + field.bits <= 160);
  }
  for (const auto& [form, written] : inspection->forms) {
    const auto& decoded = inspection->identity.decoded;
    require(decoded && decode(written, {.form = form})->id == decoded->id);
  }
}

}  // namespace

void try_input(std::string_view text) {
  const auto form = static_cast<Form>(text.size() % names<Form>.size());
  const auto kind = static_cast<Kind>(text.size() % names<Kind>.size());
  for (const FindOptions& options :
       {FindOptions{},
        {.bare_hex = true, .braces = true},
        {.form = form},
        {.bare_hex = true, .embedded = true, .other_kinds = OtherKinds{now}},
        {.embedded = true, .other_kinds = OtherKinds{now, KindSpec{kind}}}}) {
    require(found_in_blocks(text, options, 1 + text.size() % 61) == found_at_once(text, options));
  }
  for (std::size_t layout = 0; layout < names<Layout>.size(); ++layout) {
    try_inspect(text, {.layout = static_cast<Layout>(layout), .prefer_likely = true});
  }
  for (std::size_t each = 0; each < names<Kind>.size(); ++each) {
    try_inspect(text, {.kind = KindSpec{static_cast<Kind>(each)}});
  }
  try_inspect(text, {.kind = KindSpec{Kind::snowflake,
                                      static_cast<Flavor>(text.size() % names<Flavor>.size())}});
}

}  // namespace idmill::fuzz
