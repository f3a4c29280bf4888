#pragma once

#include <span>
#include <string>
#include <string_view>

namespace idmill::detail {

/// `message` with *** for each password in it: that of a URL or of USER:PASSWORD@HOST, and whatever
/// follows `password=`. `arguments` are the texts that the message may quote, such as a command
/// line. Their passwords, with those of -p and --password, are hidden even where the message cuts
/// them short or changes their case.
std::string without_passwords(std::string_view message,
                              std::span<const std::string_view> arguments);

}  // namespace idmill::detail
