#pragma once

// The man page and the shell completions, written at build time from the commands themselves.

#include <string>
#include <string_view>
#include <vector>

#include "common/command.hpp"

namespace idmill::app {

struct CommandGroup {
  /// The word before the command's name: "db", or none.
  std::string_view word;
  std::vector<Command> commands;
};

using Manual = std::vector<CommandGroup>;

std::string man_page(const Manual& manual);
std::string bash_completion(const Manual& manual);
std::string zsh_completion(const Manual& manual);
std::string fish_completion(const Manual& manual);

inline std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace idmill::app
