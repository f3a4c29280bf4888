// ULID and TypeID text: 26 digits of Crockford's base 32.

#include <algorithm>

#include "idmill/type_id.hpp"
#include "idmill/ulid.hpp"
#include "text/codecs.hpp"
#include "text/fault.hpp"

namespace idmill {
namespace detail {
namespace {

constexpr std::size_t max_prefix_size = 63;

/// Reads the digits from `start` to the end of the text.
Result<Uuid> decode_crockford(std::string_view text, std::size_t start) {
  Bytes bytes{};
  const Progress progress = read_ulid(text.substr(start), bytes);
  const std::size_t end = start + progress.offset;
  if (progress.code == Errc::invalid_length || progress.code == Errc::invalid_character) {
    return expected_at(text, end, "a Crockford digit (0-9, or a letter but I, L, O and U)");
  }
  if (start + ulid_text_size < text.size()) {
    return too_long_at(text, start + ulid_text_size);
  }
  if (progress.code == Errc::value_too_large) {
    return too_large_at(end);
  }
  return Uuid(bytes);
}

char mend_lookalike(char c) {
  const char lower = ascii_lower(c);
  if (lower == 'i' || lower == 'l') {
    return '1';
  }
  return lower == 'o' ? '0' : c;
}

std::optional<Failure> prefix_fault(std::string_view prefix) {
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    if (i == max_prefix_size) {
      return Failure{Errc::invalid_prefix, "a TypeID prefix has at most 63 characters", i};
    }
    if (prefix[i] == '_' && (i == 0 || i + 1 == prefix.size())) {
      return Failure{Errc::invalid_prefix, "a TypeID prefix starts and ends with a letter", i};
    }
    if (prefix[i] != '_' && (prefix[i] < 'a' || prefix[i] > 'z')) {
      return Failure{Errc::invalid_prefix,
                     "a TypeID prefix has only a-z and _, not " + describe_character(prefix, i), i};
    }
  }
  return std::nullopt;
}

}  // namespace

Result<Uuid> decode_ulid(std::string_view text, bool lenient) {
  if (!lenient) {
    return decode_crockford(text, 0);
  }
  std::string mended(text);
  const auto digits = static_cast<std::ptrdiff_t>(std::min(mended.size(), ulid_text_size));
  std::transform(mended.begin(), mended.begin() + digits, mended.begin(), mend_lookalike);
  return decode_crockford(mended, 0);
}

Result<Decoded> decode_type_id(std::string_view text) {
  const std::size_t separator = text.rfind('_');
  if (separator == 0) {
    return Failure{Errc::invalid_prefix, "a TypeID without a prefix has no underscore", 0};
  }
  const std::size_t start = separator == std::string_view::npos ? 0 : separator + 1;
  const std::string_view prefix = text.substr(0, start == 0 ? 0 : separator);
  if (auto fault = prefix_fault(prefix)) {
    return *std::move(fault);
  }
  const Result<Uuid> id = decode_crockford(text, start);
  if (!id) {
    return id.error();
  }
  for (std::size_t i = start; i < text.size(); ++i) {
    if (text[i] != ascii_lower(text[i])) {
      return expected_at(text, i, "lower case in a TypeID");
    }
  }
  return Decoded{*id, Form::type_id, prefix};
}

void raise_bad_ulid(std::string_view text) { raise(decode_crockford(text, 0).error()); }

}  // namespace detail

std::string Ulid::to_string() const {
  std::string text(text_size, '\0');
  detail::format_ulid(bytes_, text.data());
  return text;
}

Result<TypeId> TypeId::make(std::string_view prefix, const Uuid& id) {
  if (auto fault = detail::prefix_fault(prefix)) {
    return *std::move(fault);
  }
  return TypeId(prefix, id);
}

TypeId TypeId::parse(std::string_view text) {
  const Decoded decoded = detail::decode_type_id(text).value();
  return {decoded.prefix, decoded.id};
}

std::string TypeId::to_string() const {
  const std::string suffix = encode(id_, Form::type_id);
  return prefix_.empty() ? suffix : prefix_ + '_' + suffix;
}

}  // namespace idmill
