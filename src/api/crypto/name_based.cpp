#include "api/crypto/name_based.hpp"

#include "idmill/name_based.hpp"

namespace idmill::api {

Result<Uuid> name_based_id(Kind kind, const Uuid& name_space, std::string_view name) {
  if (kind == Kind::v8) {
    return uuid8_sha256(name_space, name);
  }
  return kind == Kind::v3 ? uuid3(name_space, name) : uuid5(name_space, name);
}

}  // namespace idmill::api
