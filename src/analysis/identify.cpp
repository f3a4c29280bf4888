#include <algorithm>

#include "analysis/plausible.hpp"
#include "analysis/symbols.hpp"
#include "core/utf8.hpp"
#include "idmill/alphabet.hpp"
#include "idmill/inspect.hpp"

namespace idmill {
namespace {

/// The fault in what would be a default Nano ID but for one character.
std::optional<Failure> nanoid_fault(std::string_view text) {
  const auto at = static_cast<std::size_t>(std::ranges::find_if_not(text, detail::is_url_symbol) -
                                           text.begin());
  const detail::SymbolCounts counts = detail::count_symbols(text);
  if (at == text.size() || detail::count_code_points(text) != default_nanoid_length ||
      text.size() - counts.others != default_nanoid_length - 1 || !counts.mixed_case()) {
    return std::nullopt;
  }
  return Failure{Errc::invalid_character,
                 detail::describe_character(text, at) + " is not in a Nano ID's alphabet", at};
}

}  // namespace

Identity identify(const Decoded& decoded, Timestamp now) noexcept {
  const Uuid& id = decoded.id;
  const Timestamp ulid_time = to_ulid(id).timestamp();
  if (decoded.form == Form::ulid) {
    return {Kind::ulid, Confidence::certain, decoded, ulid_time};
  }
  const Kind marked = detail::marked_kind(id);
  const int decimals = marked == Kind::v1 || marked == Kind::v6 ? 7 : 3;
  if (decoded.form == Form::type_id) {
    return {Kind::type_id, Confidence::certain, decoded, id.precise_time(), decimals};
  }
  if (marked == Kind::unknown && detail::plausible_times(now).holds(ulid_time)) {
    return {Kind::ulid, Confidence::likely, decoded, ulid_time};
  }
  return {marked, Confidence::certain, decoded, id.precise_time(), decimals};
}

Result<Identity> identify(std::string_view text, Timestamp now, const InspectOptions& options) {
  const bool as_written = !options.decode.form && options.layout == Layout::rfc;
  // Canonical UUIDs are most of all input, and `decode`'s Result costs as much as reading one.
  if (as_written && text.size() == Uuid::text_size) {
    if (Bytes bytes; detail::parse_uuid(text.data(), bytes)) {
      return identify(Decoded{Uuid(bytes)}, now);
    }
  }
  // These come first, since a failure of `decode` allocates. Neither spells what it would read.
  const bool is_short = text.size() < Ulid::text_size;
  if (as_written && is_short && detail::is_integer_key(text)) {
    return Identity{Kind::integer};
  }
  if (as_written && is_short && detail::passes_for_nanoid(text)) {
    return Identity{Kind::nanoid, Confidence::likely};
  }

  const Result<Decoded> result = decode(text, options.decode);
  if (!result) {
    if (as_written && detail::passes_for_nanoid(text)) {
      return Identity{Kind::nanoid, Confidence::likely};
    }
    return (as_written ? nanoid_fault(text) : std::nullopt).value_or(result.error());
  }
  if (options.layout == Layout::rfc) {
    return identify(*result, now);
  }
  const Result<Uuid> undone = undo_layout(result->id, options.layout);
  if (!undone) {
    return undone.error();
  }
  return identify(Decoded{*undone, result->form, result->prefix}, now);
}

}  // namespace idmill
