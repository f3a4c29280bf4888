// A password is known by what stands before it, never by its value alone: hiding every "postgres"
// in a message would spoil the message, and tell the password.

#include "core/passwords.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <vector>

namespace idmill::detail {
namespace {

constexpr std::size_t no_password = std::string_view::npos;
constexpr std::size_t password_lead_size = 4;
constexpr auto password_keys =
    std::to_array<std::string_view>({"password", "passwd", "pwd", "passphrase"});
constexpr auto password_flags = std::to_array<std::string_view>({"-p", "--password", "--pass"});

struct PasswordPlace {
  std::size_t begin;
  std::size_t end;
};

std::string folded_for_passwords(std::string_view text) {
  std::string folded(text);
  std::ranges::transform(folded, folded.begin(), [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
  return folded;
}

/// Up to the last @, since a password may hold a bare one.
void find_login_password(std::string_view text, std::vector<PasswordPlace>& places) {
  const std::size_t last_at = text.rfind('@');
  const std::size_t scheme = text.substr(0, last_at).find("://");
  const std::size_t user = scheme == no_password ? 0 : scheme + 3;
  const std::size_t colon = text.find(':', user);
  if (colon == no_password || text[user] == '[') {
    return;
  }
  if (last_at != no_password && last_at > colon) {
    places.push_back({colon + 1, last_at});
    return;
  }
  // With the host forgotten, it stands where a port would.
  const std::size_t end = std::min(text.find_first_of("/?", user), text.size());
  if (scheme != no_password && last_at == no_password && colon < end &&
      text.find_first_not_of("0123456789:,'\"", colon) < end) {
    places.push_back({colon + 1, end});
  }
}

/// `text` is in lower case. A value runs to the end, since a password may hold a bare & or ;.
std::vector<PasswordPlace> find_passwords(std::string_view text) {
  std::vector<PasswordPlace> places;
  find_login_password(text, places);
  for (const std::string_view key : password_keys) {
    for (std::size_t at = text.find(key); at != no_password; at = text.find(key, at + 1)) {
      const std::size_t sign = text.find_first_not_of(' ', at + key.size());
      if (sign != no_password && text[sign] == '=') {
        places.push_back({sign + 1, text.size()});
        break;
      }
    }
  }
  return places;
}

/// Marks as much of `password` as follows each `lead` in the message.
void mark_after(std::string_view message, std::string_view lead, std::string_view password,
                std::vector<bool>& hidden) {
  for (std::size_t at = message.find(lead); at != no_password; at = message.find(lead, at + 1)) {
    const std::size_t begin = at + lead.size();
    const auto same = std::ranges::mismatch(password, message.substr(begin)).in1 - password.begin();
    const bool is_evidence = !lead.empty() || same == std::ssize(password);
    std::fill_n(hidden.begin() + static_cast<std::ptrdiff_t>(begin), is_evidence ? same : 0, true);
  }
}

void mark_argument(std::string_view message, std::string_view argument, std::vector<bool>& hidden) {
  std::vector<PasswordPlace> places = find_passwords(argument);
  if (argument.starts_with("-p")) {
    places.push_back({2, argument.size()});
  }
  for (const auto& [begin, end] : places) {
    const std::size_t lead = std::min(begin, password_lead_size);
    mark_after(message, argument.substr(begin - lead, lead), argument.substr(begin, end - begin),
               hidden);
  }
}

void mark_words(std::string_view message, std::vector<bool>& hidden) {
  for (std::size_t start = 0; start < message.size();) {
    const std::size_t stop = std::min(message.find_first_of(" \n", start), message.size());
    std::string_view word = message.substr(start, stop - start);
    word = word.substr(0, word.find_last_not_of("'\":") + 1);
    for (const auto& [begin, end] : find_passwords(word)) {
      std::fill_n(hidden.begin() + static_cast<std::ptrdiff_t>(start + begin), end - begin, true);
    }
    start = stop + 1;
  }
}

}  // namespace

std::string without_passwords(std::string_view message,
                              std::span<const std::string_view> arguments) {
  const std::string folded = folded_for_passwords(message);
  std::vector<bool> hidden(message.size());
  mark_words(folded, hidden);
  bool follows_flag = false;
  for (const std::string_view given : arguments) {
    const std::string argument = folded_for_passwords(given);
    mark_argument(folded, argument, hidden);
    if (follows_flag) {
      mark_after(folded, "", argument, hidden);
    }
    follows_flag = std::ranges::find(password_flags, argument) != password_flags.end();
  }
  std::size_t index = 0;
  std::string shown;
  for (const char c : message) {
    if (!hidden[index]) {
      shown += c;
    } else if (index == 0 || !hidden[index - 1]) {
      shown += "***";
    }
    ++index;
  }
  return shown;
}

}  // namespace idmill::detail
