#include <algorithm>
#include <exception>
#include <new>

#include "c/boundary.hpp"

namespace idmill::detail::c {

void describe_into(idmill_error* error, std::string_view message, std::size_t offset) noexcept {
  if (error == nullptr) {
    return;
  }
  std::size_t size = std::min(message.size(), sizeof error->message - 1);
  // A message that is cut must still be UTF-8.
  while (size > 0 && size < message.size() && (message[size] & 0xc0) == 0x80) {
    --size;
  }
  error->message[message.copy(error->message, size)] = '\0';
  error->offset = offset;
}

idmill_status status_of(const Failure& failure, idmill_error* error) noexcept {
  return guarded(
      [&] {
        if (error != nullptr && failure.offset != Failure::no_offset) {
          describe_into(error, ParseError(failure.code, failure.reason, failure.offset).what(),
                        failure.offset);
        } else {
          describe_into(error, failure.reason);
        }
        return static_cast<idmill_status>(failure.code);
      },
      error);
}

idmill_status current_status(idmill_error* error) noexcept {
  try {
    throw;
  } catch (const ParseError& thrown) {
    describe_into(error, thrown.what(), thrown.offset());
    return static_cast<idmill_status>(thrown.code());
  } catch (const Error& thrown) {
    describe_into(error, thrown.what());
    return static_cast<idmill_status>(thrown.code());
  } catch (const std::bad_alloc&) {
    describe_into(error, idmill_status_text(IDMILL_OUT_OF_MEMORY));
    return IDMILL_OUT_OF_MEMORY;
  } catch (...) {
    describe_into(error, idmill_status_text(IDMILL_INTERNAL_ERROR));
    return IDMILL_INTERNAL_ERROR;
  }
}

}  // namespace idmill::detail::c

const char* idmill_status_text(idmill_status status) {
  switch (status) {
    case IDMILL_BUFFER_TOO_SMALL:
      return "the buffer is too small";
    case IDMILL_OUT_OF_MEMORY:
      return "out of memory";
    case IDMILL_INTERNAL_ERROR:
      return "an unexpected error inside idmill";
    default:
      return idmill::describe(static_cast<idmill::Errc>(status));
  }
}
