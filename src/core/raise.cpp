// The only `throw`s under the pure part and the generator classes. A build without exceptions
// leaves this file out and supplies its own.

#include <stdexcept>
#include <string>

#include "idmill/error.hpp"

namespace idmill {

ParseError::ParseError(Errc code, const std::string& reason, std::size_t offset)
    : Error(code, reason + " (at offset " + std::to_string(offset) + ")"),
      reason_size_(reason.size()),
      offset_(offset) {}

void detail::raise(const Failure& failure) {
  if (failure.offset != Failure::no_offset) {
    throw ParseError(failure.code, failure.reason, failure.offset);
  }
  throw Error(failure.code, failure.reason);
}

void detail::raise(Errc code) { throw Error(code, describe(code)); }

void detail::raise_invalid_argument(const char* message) { throw std::invalid_argument(message); }

}  // namespace idmill
