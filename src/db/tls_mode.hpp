#pragma once

#include <optional>
#include <string_view>

#include "db/url.hpp"

namespace idmill::db {

/// From the laxest to the strictest. Only PostgreSQL has `allowed`.
enum class TlsMode { disabled, allowed, preferred, required, verify_ca, verify_identity };

/// Reads any client's word for a mode, in either case.
std::optional<TlsMode> parse_tls_mode(std::string_view word);

/// The setting `sslmode`, which has libpq's word for the mode on every engine.
std::optional<TlsMode> tls_mode(const Url& url);

/// Raises the mode to `mode`, and never lowers it.
void demand_tls(Url& url, TlsMode mode);

}  // namespace idmill::db
