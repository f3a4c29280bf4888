#include "db/mysql_option_files.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "db/url_parameters.hpp"
#include "idmill/error.hpp"

namespace idmill::db {
namespace {

constexpr auto client_groups =
    std::to_array<std::string_view>({"[client]", "[clientserver]", "[clientmariadb]"});

/// Allowed in a file only: a URL must not choose code to load or to run.
constexpr auto file_only_options =
    std::to_array<std::string_view>({"plugin-dir", "init-command", "connect-timeout"});

/// These demand nothing, in spite of their names.
constexpr auto lax_options = std::to_array<std::string_view>(
    {"getserverpublickey", "secureauth", "sslsessiondata", "sslsessiondatacontinueonfailedreuse"});

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view blanks = " \t";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// A # starts a comment after a blank, outside quotes.
std::string_view without_comment(std::string_view line) {
  char quote = '\0';
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\\') {
      ++i;
    } else if (quote != '\0') {
      quote = line[i] == quote ? '\0' : quote;
    } else if (line[i] == '"' || line[i] == '\'') {
      quote = line[i];
    } else if (line[i] == '#' && (i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t')) {
      return line.substr(0, i);
    }
  }
  return line;
}

std::string option_value(std::string_view text) {
  constexpr std::string_view escapes = "ntrbs\"'\\";
  constexpr std::string_view meanings = "\n\t\r\b \"'\\";
  if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
    text = text.substr(1, text.size() - 2);
  }
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t escape =
        text[i] == '\\' && i + 1 < text.size() ? escapes.find(text[i + 1]) : std::string_view::npos;
    value += escape == std::string_view::npos ? text[i] : meanings[escape];
    i += escape == std::string_view::npos ? 0 : 1;
  }
  return value;
}

bool remove_prefix(std::string& name, std::string_view prefix) {
  const bool found = name.starts_with(prefix);
  name.erase(0, found ? prefix.size() : 0);
  return found;
}

std::istringstream lines_of(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  std::string text = content.str();
  if (text.find('\0') != std::string::npos) {
    throw Error(Errc::invalid_argument, path.string() + " is not text; save it as UTF-8");
  }
  remove_prefix(text, "\xef\xbb\xbf");
  std::ranges::replace(text, '\r', '\n');
  return std::istringstream(text);
}

class OptionFileReader {
 public:
  /// Like the clients, it passes over a file that it cannot open.
  // NOLINTNEXTLINE(misc-no-recursion): files include files, and none is read within itself.
  void read(const std::filesystem::path& path) {
    std::error_code missing;
    const std::filesystem::path identity = std::filesystem::canonical(path, missing);
    if (missing || !open_files_.insert(identity).second) {
      return;
    }
    std::istringstream lines = lines_of(path);
    bool for_clients = true;
    for (std::string text; std::getline(lines, text);) {
      const std::string_view line = without_blanks(without_comment(text));
      if (line.starts_with('!')) {
        for (const std::filesystem::path& included : included_by(line)) {
          read(included);
        }
      } else if (line.starts_with('[')) {
        const std::string group = plain_spelling(line.substr(0, line.find(']') + 1));
        for_clients = std::ranges::find(client_groups, group) != client_groups.end();
      } else if (for_clients && !line.empty() && !line.starts_with(';')) {
        apply(line, path.string());
      }
    }
    open_files_.erase(identity);
  }

  Url settings() && { return std::move(options_); }

 private:
  static std::vector<std::filesystem::path> included_by(std::string_view line) {
    const std::string_view directive = line.substr(0, line.find_first_of(" \t"));
    const std::filesystem::path target = without_blanks(line.substr(directive.size()));
    std::vector<std::filesystem::path> files;
    if (directive == "!include") {
      files.push_back(target);
    } else if (directive == "!includedir") {
      std::error_code unreadable;
      for (const auto& entry : std::filesystem::directory_iterator(target, unreadable)) {
        if (entry.path().extension() == ".cnf") {
          files.push_back(entry.path());
        }
      }
      std::ranges::sort(files);
    }
    return files;
  }

  void apply(std::string_view line, const std::string& source) {
    const std::size_t sign = line.find('=');
    std::string name(without_blanks(line.substr(0, sign)));
    std::ranges::replace(name, '_', '-');
    remove_prefix(name, "loose-");
    remove_prefix(name, "enable-");
    const bool negated = remove_prefix(name, "skip-") || remove_prefix(name, "disable-");
    std::string value = concerns_security(name) ? "on" : "";
    if (negated) {
      value = value.empty() ? "" : "off";
    } else if (sign != std::string_view::npos) {
      value = option_value(without_blanks(line.substr(sign + 1)));
    }
    if (std::ranges::find(file_only_options, name) != file_only_options.end()) {
      options_.settings[name] = value;
    } else if (!apply_parameter(options_, name, value, source) && is_demand(name, value)) {
      throw Error(Errc::invalid_argument,
                  source + ": " + name + " concerns security, and idmill cannot honour it");
    }
  }

  /// `connection` holds other options, in a syntax of Connector/C's own.
  static bool is_demand(const std::string& name, const std::string& value) {
    return (concerns_security(name) || name == "connection") && plain_spelling(value) != "off" &&
           std::ranges::find(lax_options, plain_spelling(name)) == lax_options.end();
  }

  Url options_{.scheme = Scheme::mysql};
  std::set<std::filesystem::path> open_files_;
};

}  // namespace

Url read_mysql_option_files() {
  OptionFileReader reader;
  reader.read("/etc/my.cnf");
  reader.read("/etc/mysql/my.cnf");
  const char* server_home = std::getenv("MARIADB_HOME");
  if (const char* folder = server_home ? server_home : std::getenv("MYSQL_HOME")) {
    reader.read(std::filesystem::path(folder) / "my.cnf");
  }
  if (const char* home = std::getenv("HOME")) {
    reader.read(std::filesystem::path(home) / ".my.cnf");
  }
  return std::move(reader).settings();
}

}  // namespace idmill::db
