#include "idmill/error.hpp"

namespace idmill {

const char* describe(Errc code) noexcept {
  switch (code) {
    case Errc::ok:
      return "no error";
    case Errc::invalid_length:
      return "wrong length";
    case Errc::invalid_character:
      return "invalid character";
    case Errc::value_too_large:
      return "larger than 128 bits";
    case Errc::invalid_prefix:
      return "invalid TypeID prefix";
    case Errc::invalid_alphabet:
      return "invalid alphabet";
    case Errc::invalid_argument:
      return "invalid argument";
    case Errc::wrong_version:
      return "wrong UUID version or variant";
    case Errc::time_out_of_range:
      return "the time is out of range for this kind of id";
    case Errc::clock_moved_back:
      return "the clock moved back";
    case Errc::overflow:
      return "overflow: no further id is left";
    case Errc::entropy_failure:
      return "the system's random source failed";
    case Errc::crypto_failure:
      return "OpenSSL failed";
    case Errc::wrong_key:
      return "wrong key or context, or a forged id";
    case Errc::io_failure:
      return "input or output failed";
    case Errc::database_failure:
      return "the database reported an error";
  }
  return "unknown error";
}

}  // namespace idmill
