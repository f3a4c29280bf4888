#include "analysis/inspect/validate.hpp"

#include <algorithm>
#include <string>

#include "analysis/plausible.hpp"
#include "core/utf8.hpp"
#include "idmill/type_id.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t version_digit = 12;
constexpr std::size_t variant_digit = 16;

std::optional<Failure> validate_nanoid(std::string_view text, const Expectation& expected) {
  const Result<std::size_t> length = expected.alphabet.length_of(text);
  if (!length) {
    return length.error();
  }
  const std::size_t wanted =
      expected.nanoid_length.value_or(expected.strict ? default_nanoid_length : *length);
  if (*length == wanted) {
    return std::nullopt;
  }
  std::size_t offset = 0;
  for (std::size_t i = 0; i < wanted; ++i) {
    offset += code_point_size(text.substr(offset));
  }
  return Failure{
      Errc::invalid_length,
      "expected " + std::to_string(wanted) + " symbols, found " + std::to_string(*length), offset};
}

/// The start of a UUID has only symbols of a Nano ID too, but is far more likely a slip.
bool is_default_nanoid(std::string_view text, const Alphabet& alphabet) {
  Bytes ignored{};
  return text.size() == default_nanoid_length && alphabet.length_of(text) &&
         read_hex(text, true, ignored).offset < text.size() &&
         read_hex(text, false, ignored).offset < text.size();
}

bool is_uuid_form(Form form) { return form != Form::ulid && form != Form::type_id; }

/// Where one of a UUID's 32 digits stands in the text, for the forms that show them.
std::size_t offset_of_digit(std::string_view text, Form form, std::size_t digit) {
  if (form == Form::hex) {
    return text.size() - hex_text_size + digit;
  }
  const std::size_t hyphens_before = digit / 4 - 1;
  const std::size_t hyphen = text.find('-');
  const bool hyphenated = form == Form::uuid || form == Form::braced || form == Form::urn;
  return hyphenated ? hyphen - 8 + digit + hyphens_before : Failure::no_offset;
}

std::optional<int> version_of_kind(std::optional<Kind> kind) {
  const int version = kind ? family_of(*kind).version : 0;
  return version == 0 ? std::nullopt : std::optional(version);
}

std::optional<Failure> differing_from(std::string_view text, const std::string& canonical) {
  if (text == canonical) {
    return std::nullopt;
  }
  const auto offset = std::ranges::mismatch(text, canonical).in1 - text.begin();
  return Failure{Errc::invalid_character, "not the canonical text, which is " + canonical,
                 static_cast<std::size_t>(offset)};
}

/// For the kinds of other widths than 128 bits.
std::optional<Failure> validate_other(std::string_view text, const Family& family, bool strict) {
  const Result<AnyId> id = family.parse(family, text);
  if (!id) {
    return id.error();
  }
  return strict ? differing_from(text, id->to_string()) : std::nullopt;
}

/// Such an id is refused unless it was asked for, but is not called a damaged ULID.
Failure with_kind_named(std::string_view text, const Expectation& expected, const Failure& fault) {
  const auto id = expected.now ? recognised(text, *expected.now) : std::nullopt;
  if (!id) {
    return fault;
  }
  return {fault.code,
          "this has the look of the kind " + std::string(name_of(id->kind())) +
              ", which is valid only where that kind is named",
          0};
}

std::optional<Failure> validate_bits(std::string_view text, const Decoded& decoded,
                                     const Expectation& expected) {
  const std::optional<int> wanted = version_of_kind(expected.kind);
  const bool has_no_version =
      decoded.form == Form::ulid || decoded.id == Uuid::nil() || decoded.id == Uuid::max();
  if (!wanted && (!expected.strict || has_no_version)) {
    return std::nullopt;
  }
  const int version = decoded.id.version();
  if (wanted ? version != *wanted : version < 1 || version > 8) {
    return Failure{Errc::wrong_version,
                   "expected version " + (wanted ? std::to_string(*wanted) : "1 to 8") +
                       ", found " + std::to_string(version),
                   offset_of_digit(text, decoded.form, version_digit)};
  }
  if (decoded.id.variant() != Variant::rfc) {
    return Failure{Errc::wrong_version, "expected the variant of RFC 9562: a digit 8, 9, a or b",
                   offset_of_digit(text, decoded.form, variant_digit)};
  }
  return std::nullopt;
}

std::optional<Failure> validate_spelling(std::string_view text, const Decoded& decoded,
                                         const Expectation& expected) {
  const Form form =
      expected.decoding.form.value_or(is_uuid_form(decoded.form) ? Form::uuid : decoded.form);
  const std::string canonical = form == Form::type_id
                                    ? TypeId::make(decoded.prefix, decoded.id)->to_string()
                                    : encode(decoded.id, form);
  return differing_from(text, canonical);
}

DecodeOptions decoding_for(const Expectation& expected) {
  DecodeOptions decoding = expected.decoding;
  if (!decoding.form && expected.kind && family_of(*expected.kind).form != Form::uuid) {
    decoding.form = family_of(*expected.kind).form;
  }
  return decoding;
}

}  // namespace

std::optional<Failure> validate(std::string_view text, const Expectation& expected) {
  const bool any_kind =
      !expected.kind && !expected.any_uuid && !expected.decoding.form && !expected.prefix;
  if (expected.kind == Kind::nanoid || (any_kind && is_default_nanoid(text, expected.alphabet))) {
    return validate_nanoid(text, expected);
  }
  if (expected.kind && !family_of(*expected.kind).form) {
    const Family& family =
        expected.flavor ? family_of(*expected.flavor) : family_of(*expected.kind);
    if (family.parse != nullptr) {
      return validate_other(text, family, expected.strict);
    }
  }
  const Result<Decoded> decoded = decode(text, decoding_for(expected));
  if (!decoded) {
    return with_kind_named(text, expected, decoded.error());
  }
  const bool wants_uuid = expected.any_uuid || version_of_kind(expected.kind);
  if (wants_uuid && !expected.decoding.form && !is_uuid_form(decoded->form)) {
    return Failure{Errc::invalid_length,
                   "expected a UUID, found a " + std::string(name_of(decoded->form)), 0};
  }
  if (expected.prefix && decoded->prefix != *expected.prefix) {
    return Failure{Errc::invalid_prefix,
                   "expected the prefix '" + std::string(*expected.prefix) + "'", 0};
  }
  if (auto failure = validate_bits(text, *decoded, expected)) {
    return failure;
  }
  return expected.strict ? validate_spelling(text, *decoded, expected) : std::nullopt;
}

}  // namespace idmill::detail
