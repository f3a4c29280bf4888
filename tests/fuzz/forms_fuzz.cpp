// `decode` in every form, and TypeID: text is refused with a reason, or it spells the id it gives.

#include "fuzz/fuzz.hpp"
#include "idmill/type_id.hpp"
#include "text/reference_forms.hpp"

namespace idmill::fuzz {
namespace {

/// The text without the freedoms that its form allows.
std::string tidied(std::string_view text, Form form, bool lenient) {
  std::string lower = reference::lower_case(text);
  switch (form) {
    case Form::hex:
      for (const std::string_view opening : {"0x", "\\x", "\\\\x"}) {
        if (lower.starts_with(opening)) {
          return lower.substr(opening.size());
        }
      }
      return lower;
    case Form::ulid:
      for (char& c : lower) {
        const std::size_t lookalike = std::string_view(lenient ? "ilo" : "").find(c);
        c = lookalike == std::string_view::npos ? c : "110"[lookalike];
      }
      return lower;
    case Form::integer:
      return lower.substr(std::min(lower.find_first_not_of('0'), lower.size() - 1));
    case Form::base58:
      return std::string(text.substr(std::min(text.find_first_not_of('1'), text.size())));
    case Form::uuid:
    case Form::braced:
    case Form::urn:
      return lower;
    default:
      return std::string(text);
  }
}

void try_decode(std::string_view text, const DecodeOptions& options) {
  const Result<Decoded> decoded = decode(text, options);
  if (!decoded) {
    require_explained(decoded.error(), text);
    return;
  }
  const Form form = decoded->form;
  require(options.form.value_or(form) == form);
  std::string expected(decoded->prefix);
  expected += (expected.empty() ? "" : "_") + reference::text_in(form, decoded->id);
  require(tidied(text, form, options.lenient) == tidied(expected, form, false));
}

void try_type_id(std::string_view text) {
  if (decode(text, {.form = Form::type_id})) {
    require(TypeId::parse(text).to_string() == text);
    require(decode(text)->id == TypeId::parse(text).uuid());
  }
  if (const Result<TypeId> made = TypeId::make(text, Uuid::max())) {
    require(TypeId::parse(made->to_string()) == *made);
  } else {
    require_explained(made.error(), text);
  }
}

}  // namespace

void try_input(std::string_view text) {
  try_decode(text, {});
  try_decode(text, {.lenient = true});
  for (std::size_t form = 0; form < names<Form>.size(); ++form) {
    try_decode(text, {.form = static_cast<Form>(form)});
  }
  try_type_id(text);
}

}  // namespace idmill::fuzz
