// In place of src/api/crypto, as the module has no OpenSSL.

#include "api/crypto/mask.hpp"
#include "api/crypto/name_based.hpp"

namespace idmill::api {
namespace {

Failure needs_openssl() {
  return {Errc::crypto_failure, "this needs OpenSSL, which the WebAssembly module does not have"};
}

}  // namespace

Result<Uuid> name_based_id(Kind /*kind*/, const Uuid& /*name_space*/, std::string_view /*name*/) {
  return needs_openssl();
}

Result<Json> answer_mask(Fields& /*fields*/) { return needs_openssl(); }

Result<Json> answer_unmask(Fields& /*fields*/) { return needs_openssl(); }

}  // namespace idmill::api
