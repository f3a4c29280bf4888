#include <algorithm>
#include <string>

#include "c/boundary.hpp"
#include "idmill/chars.hpp"
#include "idmill/form.hpp"
#include "text/codecs.hpp"

namespace idmill::detail::c {
namespace {

static_assert(IDMILL_UUID_TEXT_SIZE == Uuid::text_size + 1);
static_assert(IDMILL_ULID_TEXT_SIZE == Ulid::text_size + 1);

template <class Id>
idmill_status format_canonical(const idmill_id* id, char* text, std::size_t capacity) noexcept {
  return guarded([&] {
    const Id value(load(id).bytes());
    char* const out = &required(text);
    if (capacity <= Id::text_size) {
      return IDMILL_BUFFER_TOO_SMALL;
    }
    *to_chars(out, out + Id::text_size, value).ptr = '\0';
    return IDMILL_OK;
  });
}

Failure ulid_failure(std::string_view text) { return decode_ulid(text, false).error(); }

template <class Id>
idmill_status parse_one(Failure (*why)(std::string_view), const char* text, std::size_t size,
                        idmill_id* id, idmill_error* error) noexcept {
  return guarded(
      [&] {
        const auto parsed = Id::try_parse(text_of(text, size));
        if (!parsed) {
          return status_of(why(text_of(text, size)), error);
        }
        store(*parsed, id);
        return IDMILL_OK;
      },
      error);
}

Form form_named(const char* name) {
  if (const auto form = from_name<Form>(&required(name))) {
    return *form;
  }
  throw Error(Errc::invalid_argument, "there is no form of that name");
}

}  // namespace

extern "C" {

IDMILL_API idmill_status idmill_parse_uuid(const char* text, size_t size, idmill_id* id,
                                           idmill_error* error) {
  return parse_one<Uuid>(uuid_failure, text, size, id, error);
}

IDMILL_API idmill_status idmill_parse_ulid(const char* text, size_t size, idmill_id* id,
                                           idmill_error* error) {
  return parse_one<Ulid>(ulid_failure, text, size, id, error);
}

IDMILL_API idmill_status idmill_format_uuid(const idmill_id* id, char* text, size_t capacity) {
  return format_canonical<Uuid>(id, text, capacity);
}

IDMILL_API idmill_status idmill_format_ulid(const idmill_id* id, char* text, size_t capacity) {
  return format_canonical<Ulid>(id, text, capacity);
}

IDMILL_API idmill_status idmill_encode(const idmill_id* id, const char* form, char* text,
                                       size_t capacity) {
  return guarded([&] {
    char* const out = &required(text);
    const std::string encoded = encode(load(id), form_named(form));
    if (capacity <= encoded.size()) {
      return IDMILL_BUFFER_TOO_SMALL;
    }
    *std::ranges::copy(encoded, out).out = '\0';
    return IDMILL_OK;
  });
}

IDMILL_API idmill_status idmill_decode(const char* text, size_t size, const char* form,
                                       idmill_id* id, idmill_error* error) {
  return guarded(
      [&] {
        const DecodeOptions options{.form = form ? std::optional(form_named(form)) : std::nullopt};
        const Result<Decoded> decoded = decode(text_of(text, size), options);
        if (!decoded) {
          return status_of(decoded.error(), error);
        }
        store(decoded->id, id);
        return IDMILL_OK;
      },
      error);
}

}  // extern "C"
}  // namespace idmill::detail::c
