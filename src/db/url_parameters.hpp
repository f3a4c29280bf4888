#pragma once

// The parameters of other clients' URLs, and of MySQL's option files, as settings of ours.

#include <string_view>

#include "db/url.hpp"

namespace idmill::db {

/// Returns false for a name that it does not know. Fails with Errc::invalid_argument, in a message
/// that starts with `source`, for a value that it cannot honour. No message quotes a value.
bool apply_parameter(Url& url, std::string_view name, std::string_view value,
                     std::string_view source);

/// Whether a parameter of this name may bear on encryption, or on who is trusted.
bool concerns_security(std::string_view name);

}  // namespace idmill::db
