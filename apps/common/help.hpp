#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/command.hpp"

namespace idmill::app {

/// help, --help or -h, in the place of a command.
bool is_help_word(std::string_view word);

bool is_positional(const Option& option);
bool is_repeated(const Option& option);

/// "-n" and "--count" for "-n,--count".
std::vector<std::string_view> spellings_of(const Option& option);

/// "-n, --count COUNT"
std::string label_of(const Option& option);

/// The option's help, with its choices.
std::string description_of(const Option& option);

/// "idmill convert [ID…] --to FORM [OPTIONS]"
std::string synopsis_of(std::string_view program, const Command& command);

std::string command_help(std::string_view program, const Command& command);
std::string program_help(std::string_view program, std::string_view summary,
                         const std::vector<Command>& commands);

}  // namespace idmill::app
