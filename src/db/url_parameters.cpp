#include "db/url_parameters.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "db/postgresql_link.hpp"
#include "db/tls_mode.hpp"
#include "idmill/error.hpp"

namespace idmill::db {
namespace {

// Every name in these tables is in its `plain_spelling`.

/// A parameter's setting on each engine, or nothing where the engine has none.
struct ParameterAlias {
  std::string_view name;
  std::string_view postgresql;
  std::string_view mysql;
};

constexpr auto parameter_aliases = std::to_array<ParameterAlias>({
    {"user", "user", "user"},
    {"username", "user", "user"},
    {"password", "password", "password"},
    {"passwd", "password", "password"},
    {"host", "host", "host"},
    {"port", "port", "port"},
    {"dbname", "dbname", "dbname"},
    {"database", "dbname", "dbname"},
    {"db", "dbname", "dbname"},
    {"socket", "host", "socket"},
    {"unixsocket", "", "socket"},
    {"socketpath", "", "socket"},
    {"localsocket", "", "socket"},
    {"protocol", "", "protocol"},
    {"schema", "schema", ""},
    {"currentschema", "search_path", ""},
    {"searchpath", "search_path", ""},
    {"schemasearchpath", "search_path", ""},
    {"applicationname", "application_name", ""},
    {"channelbinding", "channel_binding", ""},
    {"gssencmode", "gssencmode", ""},
    {"sslca", "sslrootcert", "ssl-ca"},
    {"tlsca", "", "ssl-ca"},
    {"sslrootcert", "sslrootcert", "ssl-ca"},
    {"serversslcert", "", "ssl-ca"},
    {"sslcapath", "", "ssl-capath"},
    {"tlscapath", "", "ssl-capath"},
    {"sslcert", "sslcert", "ssl-cert"},
    {"tlscert", "", "ssl-cert"},
    {"sslkey", "sslkey", "ssl-key"},
    {"tlskey", "", "ssl-key"},
    {"sslpassphrase", "", "ssl-passphrase"},
    {"tlspassphrase", "", "ssl-passphrase"},
    {"sslcrl", "sslcrl", "ssl-crl"},
    {"tlscrl", "", "ssl-crl"},
    {"sslcrlpath", "", "ssl-crlpath"},
    {"tlscrlpath", "", "ssl-crlpath"},
    {"sslcipher", "", "ssl-cipher"},
    {"tlscipher", "", "ssl-cipher"},
    {"sslfp", "", "ssl-fp"},
    {"tlsfp", "", "ssl-fp"},
    {"sslfplist", "", "ssl-fplist"},
    {"tlsfplist", "", "ssl-fplist"},
    {"tlsversion", "", "tls-version"},
    {"tlsversions", "", "tls-version"},
    {"enabledtlsprotocols", "", "tls-version"},
    {"serverpublickey", "", "server-public-key"},
    {"serverpublickeypath", "", "server-public-key"},
    {"restrictedauth", "", "restricted-auth"},
    {"defaultauth", "", "default-auth"},
    {"authplugin", "", "default-auth"},
    {"bindaddress", "", "bind-address"},
});

/// A parameter that is true, false or the name of a mode, and the mode that each truth asks for.
struct TlsSwitch {
  std::string_view name;
  std::optional<TlsMode> on;
  std::optional<TlsMode> off;
};

constexpr auto tls_switches = std::to_array<TlsSwitch>({
    {"ssl", TlsMode::required, TlsMode::disabled},
    {"usessl", TlsMode::required, TlsMode::disabled},
    {"tls", TlsMode::verify_identity, TlsMode::disabled},
    {"requiressl", TlsMode::required, {}},
    {"sslenforce", TlsMode::required, {}},
    {"tlsenforce", TlsMode::required, {}},
    {"ssldisabled", TlsMode::disabled, {}},
    {"trustservercertificate", TlsMode::preferred, TlsMode::verify_identity},
    {"verifyservercertificate", TlsMode::verify_ca, {}},
    {"sslverifycert", TlsMode::verify_ca, {}},
    {"sslverify", TlsMode::verify_identity, {}},
    {"sslverifyidentity", TlsMode::verify_identity, {}},
    {"sslcheckhostname", TlsMode::verify_identity, {}},
    {"sslverifyservercert", TlsMode::verify_identity, {}},
    {"tlsverifypeer", TlsMode::verify_identity, {}},
});

constexpr auto tls_mode_parameters = std::to_array<std::string_view>({"sslmode", "sslaccept"});

/// These tune the application's own client, and choose neither the server nor its protection.
constexpr auto ignored_parameters = std::to_array<std::string_view>(
    {// Its pool and its patience
     "pool", "poolsize", "maxpoolsize", "minpoolsize", "maxoverflow", "pooltimeout", "poolmaxconns",
     "poolminconns", "connectionlimit", "connmaxage", "checkouttimeout", "reapingfrequency",
     "idletimeout", "maxidleconnectionlifetime", "maxconnectionlifetime", "pgbouncer", "supa",
     "timeout", "connecttimeout", "logintimeout", "sockettimeout", "readtimeout", "writetimeout",
     "statementtimeout", "reconnect", "autoreconnect", "tcpkeepalive",
     // Its text, times and types
     "charset", "encoding", "characterencoding", "charactersetresults", "useunicode", "collation",
     "connectioncollation", "timezone", "servertimezone", "connectiontimezone", "parsetime", "loc",
     "uselegacydatetimecode", "zerodatetimebehavior", "tinyint1isbit", "stringtype", "binaryprefix",
     // Its statements
     "preparedstatements", "preparethreshold", "statementcachesize", "preparedstatementcachesize",
     "cacheprepstmts", "prepstmtcachesize", "prepstmtcachesqllimit", "useserverprepstmts",
     "rewritebatchedinserts", "rewritebatchedstatements", "allowmultiqueries", "multistatements",
     "multiplestatements", "interpolateparams", "autocommit", "advisorylocks", "serverversion",
     "createdatabaseifnotexist", "applicationname", "usecursorfetch",
     "usejdbccomplianttimezoneshift", "nullcatalogmeanscurrent", "useinformationschema",
     "maxallowedpacket", "usecompression",
     // Prisma's, which only PostgreSQL heeds
     "schema"});

constexpr auto security_words = std::to_array<std::string_view>(
    {"ssl", "tls", "gss", "krb", "cert", "trust", "verify", "require", "auth", "channelbinding",
     "publickey", "keystore", "encrypt", "secur"});

bool is_listed(const auto& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::optional<bool> parse_truth(std::string_view value) {
  const std::string word = plain_spelling(value);
  if (is_listed(std::to_array<std::string_view>({"1", "true", "on", "yes"}), word)) {
    return true;
  }
  if (is_listed(std::to_array<std::string_view>({"0", "false", "off", "no"}), word)) {
    return false;
  }
  return std::nullopt;
}

std::string_view mode_choices(Scheme scheme) {
  return scheme == Scheme::mysql ? "is disabled, preferred, required, verify_ca or verify_identity"
                                 : "is disable, allow, prefer, require, verify-ca or verify-full";
}

std::string_view setting_for(Scheme scheme, std::string_view name) {
  if (scheme == Scheme::postgresql && is_libpq_setting(name)) {
    return name;
  }
  const auto* alias =
      std::ranges::find(parameter_aliases, plain_spelling(name), &ParameterAlias::name);
  if (alias == parameter_aliases.end()) {
    return {};
  }
  return scheme == Scheme::postgresql ? alias->postgresql : alias->mysql;
}

}  // namespace

bool concerns_security(std::string_view name) {
  const std::string plain = plain_spelling(name);
  return std::ranges::any_of(
      security_words, [&](std::string_view word) { return plain.find(word) != std::string::npos; });
}

bool apply_parameter(Url& url, std::string_view name, std::string_view value,
                     std::string_view source) {
  const std::string plain = plain_spelling(name);
  const auto refusal = [&](std::string_view why) {
    return Error(Errc::invalid_argument,
                 std::string(source) + ": " + std::string(name) + " " + std::string(why));
  };
  const auto* tls_switch = std::ranges::find(tls_switches, plain, &TlsSwitch::name);
  const bool is_switch = tls_switch != tls_switches.end();
  if (const std::optional<bool> truth = parse_truth(value); truth && is_switch) {
    if (const std::optional<TlsMode> mode = *truth ? tls_switch->on : tls_switch->off) {
      demand_tls(url, *mode);
    }
  } else if (is_switch || is_listed(tls_mode_parameters, plain)) {
    const std::optional<TlsMode> mode = parse_tls_mode(value);
    if (!mode) {
      throw refusal(is_switch ? "is true or false" : mode_choices(url.scheme));
    }
    demand_tls(url, *mode);
  } else if (const std::string_view setting = setting_for(url.scheme, name); !setting.empty()) {
    if (!value.empty()) {
      url.settings[std::string(setting)] = value;
    } else if (concerns_security(name)) {
      throw refusal("is empty; give it a value, or leave it out");
    }
  } else if (plain == "allowpublickeyretrieval") {
    // Connector/C always may fetch the key, but has no use for it over TLS.
    if (!parse_truth(value).value_or(false)) {
      demand_tls(url, TlsMode::required);
    }
  } else if (!is_listed(ignored_parameters, plain)) {
    return false;
  } else if (value.find('=') != std::string_view::npos) {
    throw refusal("has an = in its value; parameters are joined by &");
  }
  return true;
}

}  // namespace idmill::db
