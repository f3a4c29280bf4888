// Canonical text for many ids in one call. The kernels work on the caller's arrays as they are.

#include <cstdint>
#include <string_view>

#include "c/boundary.hpp"
#include "text/codecs.hpp"
#include "text/kernels/kernel.hpp"

namespace idmill::detail::c {
namespace {

static_assert(sizeof(idmill_id) == id_size);

struct RecordForm {
  std::size_t width;
  Kernel::FormatMany Kernel::* format;
  Kernel::ParseMany Kernel::* parse;
  Result<Uuid> (*decode)(std::string_view record);
};

constexpr RecordForm uuid_records{
    uuid_text_size, &Kernel::format_uuids, &Kernel::parse_uuids,
    [](std::string_view record) { return decode_hex_form(record, Form::uuid); }};
constexpr RecordForm ulid_records{
    ulid_text_size, &Kernel::format_ulids, &Kernel::parse_ulids,
    [](std::string_view record) { return decode_ulid(record, false); }};

idmill_status check_records(const RecordForm& form, const idmill_id* ids, std::size_t count,
                            const char* text, std::size_t room, std::size_t stride,
                            idmill_error* error) {
  if (stride < form.width) {
    return status_of({Errc::invalid_argument, "the stride is less than the width of an id's text"},
                     error);
  }
  if (count > 0 && (ids == nullptr || text == nullptr)) {
    return status_of({Errc::invalid_argument, "a pointer is null"}, error);
  }
  if (!holds_records(room, count, form.width, stride)) {
    describe_into(error, "the text is too short for that many records");
    return IDMILL_BUFFER_TOO_SMALL;
  }
  return IDMILL_OK;
}

idmill_status format_batch(const RecordForm& form, const idmill_id* ids, std::size_t count,
                           char* text, std::size_t capacity, std::size_t stride) noexcept {
  return guarded([&] {
    const idmill_status status = check_records(form, ids, count, text, capacity, stride, nullptr);
    if (status == IDMILL_OK) {
      (active_kernel().*form.format)(reinterpret_cast<const std::uint8_t*>(ids), count, text,
                                     stride);
    }
    return status;
  });
}

idmill_status parse_batch(const RecordForm& form, const char* text, std::size_t size,
                          std::size_t stride, idmill_id* ids, std::size_t count,
                          std::size_t* parsed, idmill_error* error) noexcept {
  std::size_t good = 0;
  const idmill_status status = guarded(
      [&] {
        if (const idmill_status checked =
                check_records(form, ids, count, text, size, stride, error);
            checked != IDMILL_OK) {
          return checked;
        }
        good = (active_kernel().*form.parse)(text, stride, reinterpret_cast<std::uint8_t*>(ids),
                                             count);
        if (good == count) {
          return IDMILL_OK;
        }
        Failure failure = form.decode({text + good * stride, form.width}).error();
        failure.offset += good * stride;
        return status_of(failure, error);
      },
      error);
  if (parsed != nullptr) {
    *parsed = good;
  }
  return status;
}

}  // namespace

extern "C" {

IDMILL_API idmill_status idmill_format_uuids(const idmill_id* ids, size_t count, char* text,
                                             size_t capacity, size_t stride) {
  return format_batch(uuid_records, ids, count, text, capacity, stride);
}

IDMILL_API idmill_status idmill_parse_uuids(const char* text, size_t size, size_t stride,
                                            idmill_id* ids, size_t count, size_t* parsed,
                                            idmill_error* error) {
  return parse_batch(uuid_records, text, size, stride, ids, count, parsed, error);
}

IDMILL_API idmill_status idmill_format_ulids(const idmill_id* ids, size_t count, char* text,
                                             size_t capacity, size_t stride) {
  return format_batch(ulid_records, ids, count, text, capacity, stride);
}

IDMILL_API idmill_status idmill_parse_ulids(const char* text, size_t size, size_t stride,
                                            idmill_id* ids, size_t count, size_t* parsed,
                                            idmill_error* error) {
  return parse_batch(ulid_records, text, size, stride, ids, count, parsed, error);
}

}  // extern "C"
}  // namespace idmill::detail::c
