#include "db/url.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include "idmill/error.hpp"

namespace idmill::db {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

constexpr auto url_schemes = std::to_array<std::pair<std::string_view, Scheme>>({
    {"postgresql://", Scheme::postgresql},
    {"postgres://", Scheme::postgresql},
    {"mysql://", Scheme::mysql},
    {"mariadb://", Scheme::mysql},
    {"sqlite://", Scheme::sqlite},
    {"sqlite:", Scheme::sqlite},
});

[[noreturn]] void refuse_url(std::string_view why) {
  throw Error(Errc::invalid_argument, "bad database URL: " + std::string(why));
}

/// Removes and returns the text before `separator`, or all of it.
std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t end = text.find(separator);
  const std::string_view first = text.substr(0, end);
  text = end == nowhere ? std::string_view{} : text.substr(end + 1);
  return first;
}

template <class Number>
bool is_number(std::string_view text, Number& number, int base) {
  const char* end = std::to_address(text.end());
  const auto result = std::from_chars(std::to_address(text.begin()), end, number, base);
  return result.ec == std::errc{} && result.ptr == end;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<std::uint8_t>(text[i]);
    if (byte == '%') {
      if (i + 2 >= text.size() || !is_number(text.substr(i + 1, 2), byte, 16) || byte == 0) {
        refuse_url("a % must be followed by two hex digits; write % itself as %25");
      }
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

void set_if_given(Url& url, const std::string& name, std::string_view encoded) {
  if (encoded.find_first_not_of(',') != nowhere || (name == "password" && !encoded.empty())) {
    url.settings[name] = percent_decoded(encoded);
  }
}

/// HOST:PORT,HOST:PORT… becomes a list of hosts and a list of ports, as libpq takes them.
void read_hosts(Url& url, std::string_view list) {
  std::string hosts;
  std::string ports;
  while (!list.empty()) {
    std::string_view address = take_until(list, ',');
    if (address.starts_with('[')) {
      hosts += take_until(address, ']').substr(1);
      address.remove_prefix(address.starts_with(':') ? 1 : 0);
    } else {
      hosts += take_until(address, ':');
    }
    ports += address;
    if (!list.empty()) {
      hosts += ',';
      ports += ',';
    }
  }
  set_if_given(url, "host", hosts);
  set_if_given(url, "port", ports);
}

void check_ports(const Url& url) {
  std::string_view list = url.setting("port") ? url.setting("port") : "";
  while (!list.empty()) {
    std::uint16_t number = 0;
    const std::string_view port = take_until(list, ',');
    if (!port.empty() && (!is_number(port, number, 10) || number == 0)) {
      refuse_url("the port is not a number from 1 to 65535; the form is USER:PASSWORD@HOST:PORT");
    }
  }
}

void read_server_url(Url& url, std::string_view rest) {
  const std::size_t authority_end = std::min(rest.find_first_of("/?"), rest.size());
  std::string_view authority = rest.substr(0, authority_end);
  std::string_view tail = rest.substr(authority_end);
  // A bare / or ? in a password would pass its halves off as a host and a database, which the
  // clients' messages quote.
  if (authority.find(':') != nowhere && tail.find('@') != nowhere) {
    refuse_url("write / and ? in a password as %2F and %3F, and @ after the host as %40");
  }
  if (const std::size_t at = authority.rfind('@'); at != nowhere) {
    std::string_view login = authority.substr(0, at);
    set_if_given(url, "user", take_until(login, ':'));
    set_if_given(url, "password", login);
    authority.remove_prefix(at + 1);
  }
  read_hosts(url, authority);
  const std::string_view path = take_until(tail, '?');
  set_if_given(url, "dbname", path.substr(path.empty() ? 0 : 1));
  while (!tail.empty()) {
    std::string_view pair = take_until(tail, '&');
    if (pair.find('=') == nowhere) {
      refuse_url("each parameter after the ? must be NAME=VALUE; write & in a value as %26");
    }
    const std::string name = percent_decoded(take_until(pair, '='));
    set_if_given(url, name, pair);
  }
  check_ports(url);
}

}  // namespace

const char* Url::setting(std::string_view name) const {
  const auto found = settings.find(name);
  return found == settings.end() ? nullptr : found->second.c_str();
}

Url parse_url(std::string_view text) {
  if (text.find('\0') != nowhere) {
    refuse_url("it holds a null character");
  }
  for (const auto& [prefix, scheme] : url_schemes) {
    if (!text.starts_with(prefix)) {
      continue;
    }
    Url url{.scheme = scheme};
    const std::string_view rest = text.substr(prefix.size());
    if (scheme != Scheme::sqlite) {
      read_server_url(url, rest);
    } else if (rest.empty()) {
      refuse_url("sqlite: must be followed by the path of a file");
    } else {
      url.settings["dbname"] = rest;
    }
    return url;
  }
  refuse_url("it must start with postgresql://, mysql://, mariadb:// or sqlite:");
}

void refuse_setting(const Url& url, std::string_view name, std::string_view hint) {
  // After password=…, an unknown name may be the rest of a password with a bare & in it.
  const std::string subject = url.setting("password") ? "a parameter" : std::string(name);
  refuse_url(subject + " after the ? is not known; " + std::string(hint));
}

}  // namespace idmill::db
