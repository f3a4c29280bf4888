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
  const Kind marked = decoded.form == Form::ulid ? Kind::ulid : detail::marked_kind(decoded.id);
  const Timestamp unix_time = to_ulid(decoded.id).timestamp();
  Identity identity{decoded.form == Form::type_id ? Kind::type_id : marked, Confidence::certain,
                    decoded};
  if (marked == Kind::v7 || marked == Kind::ulid) {
    identity.time = unix_time;
  } else if (marked == Kind::v1 || marked == Kind::v6) {
    identity.time = decoded.id.precise_time();
    identity.time_decimals = 7;
  } else if (identity.kind == Kind::unknown && detail::plausible_times(now).holds(unix_time)) {
    identity.kind = Kind::ulid;
    identity.confidence = Confidence::likely;
    identity.time = unix_time;
  }
  return identity;
}

Result<Identity> identify(std::string_view text, Timestamp now, const InspectOptions& options) {
  const bool as_written = !options.decode.form && options.layout == Layout::rfc;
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
