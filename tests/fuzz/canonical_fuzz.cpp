// Every kernel's UUID and ULID parsers, single and batch, against the reference.

#include <vector>

#include "fuzz/fuzz.hpp"
#include "idmill/chars.hpp"
#include "text/kernels/kernel.hpp"
#include "text/reference_forms.hpp"

namespace idmill::fuzz {
namespace {

/// The records that the text starts with, up to the first bad one.
template <class Id>
std::vector<Id> leading_records(std::string_view text) {
  std::vector<Id> ids;
  while (const auto id =
             reference::id_of<Id>(text.substr(ids.size() * Id::text_size, Id::text_size))) {
    ids.push_back(*id);
  }
  return ids;
}

template <class Id>
void try_kernel(std::string_view text, const std::vector<Id>& expected) {
  Id first;
  const ParseResult result = from_chars(text.data(), text.data() + text.size(), first);
  require(static_cast<bool>(result) == !expected.empty());
  require(first == (result ? expected[0] : Id{}));
  require(result.ptr >= text.data() && result.ptr <= text.data() + text.size());

  std::vector<Id> ids(text.size() / Id::text_size);
  ids.resize(parse_many(text, Id::text_size, ids));
  require(ids == expected);

  std::string again(ids.size() * Id::text_size, '\0');
  format_many(ids, again, Id::text_size);
  require(reference::lower_case(again) == reference::lower_case(text.substr(0, again.size())));
}

template <class Id>
void try_whole(std::string_view text, std::initializer_list<Form> forms) {
  const std::optional<Id> tried = Id::try_parse(text);
  try {
    const Id id = Id::parse(text);
    require(tried == id);
    require(std::ranges::any_of(forms, [&](Form form) {
      return reference::lower_case(reference::text_in(form, Uuid(id.bytes()))) ==
             reference::lower_case(text);
    }));
  } catch (const ParseError& error) {
    require(!tried);
    require_explained({error.code(), std::string(error.reason()), error.offset()}, text);
  }
}

}  // namespace

void try_input(std::string_view text) {
  const std::vector<Uuid> uuids = leading_records<Uuid>(text);
  const std::vector<Ulid> ulids = leading_records<Ulid>(text);
  for (const detail::Kernel* kernel : detail::built_kernels()) {
    if (kernel->runs_here()) {
      detail::use_kernel(*kernel);
      try_kernel(text, uuids);
      try_kernel(text, ulids);
    }
  }
  try_whole<Uuid>(text, {Form::uuid, Form::hex, Form::braced, Form::urn});
  try_whole<Ulid>(text, {Form::ulid});
}

}  // namespace idmill::fuzz
