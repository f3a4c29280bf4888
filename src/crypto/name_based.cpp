#include "idmill/name_based.hpp"

#include "idmill/error.hpp"
#include "platform/crypto.hpp"

namespace idmill {
namespace {

Uuid uuid_of_name(detail::Digest digest, unsigned version, const Uuid& name_space,
                  std::string_view name) {
  const auto bytes = detail::truncated_digest(digest, name_space.bytes(), name);
  if (!bytes) {
    detail::raise(Errc::crypto_failure);
  }
  return Uuid(detail::bytes_of(detail::stamp(detail::words_of(*bytes), version)));
}

}  // namespace

Uuid uuid3(const Uuid& name_space, std::string_view name) {
  return uuid_of_name(detail::Digest::md5, 3, name_space, name);
}

Uuid uuid5(const Uuid& name_space, std::string_view name) {
  return uuid_of_name(detail::Digest::sha1, 5, name_space, name);
}

Uuid uuid8_sha256(const Uuid& name_space, std::string_view name) {
  return uuid_of_name(detail::Digest::sha256, 8, name_space, name);
}

}  // namespace idmill
