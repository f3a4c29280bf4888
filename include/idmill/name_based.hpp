#pragma once

// UUIDs that are always the same for the same namespace and name. The name is taken as bytes. Each
// throws an Error with Errc::crypto_failure if OpenSSL lacks the digest, as MD5 in FIPS mode.

#include <string_view>

#include "idmill/export.h"
#include "idmill/uuid.hpp"

namespace idmill {

/// From MD5. Prefer `uuid5` unless you must match existing ids.
IDMILL_API Uuid uuid3(const Uuid& name_space, std::string_view name);

/// From SHA-1.
IDMILL_API Uuid uuid5(const Uuid& name_space, std::string_view name);

/// From SHA-256, as in RFC 9562, appendix B.2.
IDMILL_API Uuid uuid8_sha256(const Uuid& name_space, std::string_view name);

}  // namespace idmill
