#pragma once

// What every function of the C interface needs: its checks, and a stop for exceptions.
// One that is defined inside a namespace repeats IDMILL_API, or g++ does not export it.

#include <cstring>
#include <string_view>
#include <type_traits>

#include "idmill/error.hpp"
#include "idmill/idmill.h"
#include "idmill/result.hpp"
#include "idmill/uuid.hpp"

namespace idmill::detail::c {

/// Does nothing when `error` is null.
void describe_into(idmill_error* error, std::string_view message,
                   std::size_t offset = Failure::no_offset) noexcept;

/// The status for the exception being handled. Describes it in `error`, which may be null.
idmill_status current_status(idmill_error* error) noexcept;

/// The same for a failure that was not thrown, because bad ids are common and throwing is slow.
idmill_status status_of(const Failure& failure, idmill_error* error) noexcept;

/// Runs `body`, which returns a status or nothing, and turns what it throws into a status.
template <class Body>
idmill_status guarded(const Body& body, idmill_error* error = nullptr) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return IDMILL_OK;
    } else {
      return body();
    }
  } catch (...) {
    return current_status(error);
  }
}

/// What a pointer from the caller points to. Throws Errc::invalid_argument for a null one.
template <class T>
T& required(T* pointer) {
  if (pointer == nullptr) {
    throw Error(Errc::invalid_argument, "a pointer is null");
  }
  return *pointer;
}

/// Many languages pass empty text as a null pointer.
inline std::string_view text_of(const char* text, std::size_t size) {
  return size == 0 ? std::string_view("") : std::string_view(&required(text), size);
}

inline Uuid load(const idmill_id* id) {
  Bytes bytes;
  std::memcpy(bytes.data(), required(id).bytes, bytes.size());
  return Uuid(bytes);
}

template <class Id>
void store(const Id& value, idmill_id* id) {
  std::memcpy(required(id).bytes, value.bytes().data(), sizeof(idmill_id));
}

inline idmill_status store_or_fail(const Result<Uuid>& result, idmill_id* id, idmill_error* error) {
  if (!result) {
    return status_of(result.error(), error);
  }
  store(*result, id);
  return IDMILL_OK;
}

}  // namespace idmill::detail::c
