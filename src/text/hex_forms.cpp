#include "idmill/uuid.hpp"
#include "text/codecs.hpp"
#include "text/fault.hpp"

namespace idmill {
namespace detail {
namespace {

std::string_view opening_of(std::string_view text, Form form) {
  if (form == Form::hex) {
    // PostgreSQL's COPY and JSON double the backslash.
    for (const std::string_view opening : {"0x", "\\x", "\\\\x"}) {
      if (starts_with_caseless(text, opening)) {
        return opening;
      }
    }
  }
  if (form == Form::braced) {
    return "{";
  }
  return form == Form::urn ? urn_prefix : "";
}

}  // namespace

Result<Uuid> decode_hex_form(std::string_view text, Form form) {
  const std::string_view opening = opening_of(text, form);
  for (std::size_t i = 0; i < opening.size(); ++i) {
    if (i == text.size() || ascii_lower(text[i]) != opening[i]) {
      return expected_at(text, i, "'" + std::string(opening) + "'");
    }
  }
  const bool hyphens = form != Form::hex;
  Bytes bytes{};
  const Progress progress = read_hex(text.substr(opening.size()), hyphens, bytes);
  std::size_t end = opening.size() + progress.offset;
  if (progress.code != Errc::ok) {
    const bool wants_hyphen = hyphens && is_hyphen_position(progress.offset);
    return expected_at(text, end, wants_hyphen ? "a hyphen" : "a hex digit");
  }
  if (form == Form::braced) {
    if (!text.substr(end).starts_with('}')) {
      return expected_at(text, end, "'}'");
    }
    ++end;
  }
  if (end < text.size()) {
    return too_long_at(text, end);
  }
  return Uuid(bytes);
}

Failure uuid_failure(std::string_view text) {
  Form form = Form::uuid;
  if (text.starts_with('{')) {
    form = Form::braced;
  } else if (starts_with_caseless(text, "urn")) {
    form = Form::urn;
  } else if (text.size() == hex_text_size && text.find('-') == std::string_view::npos &&
             opening_of(text, Form::hex).empty()) {
    form = Form::hex;
  }
  return decode_hex_form(text, form).error();
}

void raise_bad_uuid(std::string_view text) { raise(uuid_failure(text)); }

}  // namespace detail

std::string Uuid::to_string() const {
  std::string text(text_size, '\0');
  detail::format_uuid(bytes_, text.data());
  return text;
}

}  // namespace idmill
