#include "db/tls_mode.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace idmill::db {
namespace {

using TlsWord = std::pair<std::string_view, TlsMode>;

/// The first for each mode is libpq's.
constexpr auto tls_words = std::to_array<TlsWord>({
    {"disable", TlsMode::disabled},
    {"disabled", TlsMode::disabled},
    {"allow", TlsMode::allowed},
    {"prefer", TlsMode::preferred},
    {"preferred", TlsMode::preferred},
    {"accept_invalid_certs", TlsMode::preferred},
    {"require", TlsMode::required},
    {"required", TlsMode::required},
    {"no-verify", TlsMode::required},
    {"skip-verify", TlsMode::required},
    {"trust", TlsMode::required},
    {R"({"rejectUnauthorized":false})", TlsMode::required},
    {"verify-ca", TlsMode::verify_ca},
    {"verify-full", TlsMode::verify_identity},
    {"verify_identity", TlsMode::verify_identity},
    {"strict", TlsMode::verify_identity},
    {R"({"rejectUnauthorized":true})", TlsMode::verify_identity},
});

}  // namespace

std::optional<TlsMode> parse_tls_mode(std::string_view word) {
  const std::string wanted = plain_spelling(word);
  for (const auto& [spelling, mode] : tls_words) {
    if (plain_spelling(spelling) == wanted) {
      return mode;
    }
  }
  return std::nullopt;
}

std::optional<TlsMode> tls_mode(const Url& url) {
  const char* word = url.setting("sslmode");
  return word ? parse_tls_mode(word) : std::nullopt;
}

void demand_tls(Url& url, TlsMode mode) {
  const TlsMode strictest = std::max(mode, tls_mode(url).value_or(mode));
  url.settings["sslmode"] = std::ranges::find(tls_words, strictest, &TlsWord::second)->first;
}

}  // namespace idmill::db
