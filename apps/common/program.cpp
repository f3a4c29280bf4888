#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

#include "api/words.hpp"
#include "common/arguments.hpp"
#include "common/command.hpp"
#include "common/help.hpp"
#include "common/output.hpp"
#include "idmill/chars.hpp"
#include "idmill/version.h"
#include "platform/program/program.hpp"
#include "text/kernels/kernel.hpp"

namespace idmill::app {
namespace {

int run_command(std::string_view program, const Command& command, int argc, char** argv) {
  try {
    if (const auto arguments = parse_arguments(command, argc, argv)) {
      return command.run(*arguments);
    }
    write(command_help(program, command));
    return exit_ok;
  } catch (const UsageError& error) {
    report(std::string(error.what()) + "\nSee `" + std::string(program) + ' ' +
           std::string(command.name) + " --help`.");
    return exit_usage;
  }
}

void warn_of_ignored_kernel() {
  const std::string_view wanted = detail::requested_kernel();
  if (!wanted.empty() && wanted != kernel_name()) {
    report("IDMILL_KERNEL: '" + std::string(wanted) + "' is unknown or not for this CPU; using " +
           std::string(kernel_name()));
  }
}

/// "; did you mean …?" for a typo, or for a word whose command was left out, as in `idmill ulid`.
std::string command_meant(std::string_view program, std::string_view word,
                          const std::vector<Command>& commands) {
  std::vector<std::string_view> known{"help", "--version"};
  for (const Command& command : commands) {
    known.push_back(command.name);
    const auto first = std::ranges::find_if(command.options, is_positional);
    if (first == command.options.end()) {
      continue;
    }
    if (const auto choice = api::word_spelled(word, first->choices)) {
      return "; did you mean `" + std::string(program) + ' ' + std::string(command.name) + ' ' +
             std::string(*choice) + "`?";
    }
  }
  return api::did_you_mean(word, known);
}

int dispatch_command(std::string_view program, std::string_view summary,
                     const std::vector<Command>& commands, int argc, char** argv) {
  if (argc < 2) {
    std::fputs(program_help(program, summary, commands).c_str(), stderr);
    return exit_usage;
  }
  const bool wants_help = is_help_word(argv[1]);
  if (wants_help && (argc == 2 || is_help_word(argv[2]))) {
    write(program_help(program, summary, commands));
    return exit_ok;
  }
  const std::string_view word = argv[wants_help ? 2 : 1];
  if (word == "--version") {
    write_line("idmill " IDMILL_VERSION_STRING " (kernel: " + std::string(kernel_name()) + ")");
    return exit_ok;
  }
  const auto command = std::ranges::find(commands, word, &Command::name);
  if (command == commands.end()) {
    report("unknown command '" + std::string(word) + "'" + command_meant(program, word, commands) +
           "\nSee `" + std::string(program) + " --help`.");
    return exit_usage;
  }
  if (wants_help) {
    write(command_help(program, *command));
    return exit_ok;
  }
  return run_command(program, *command, argc - 1, argv + 1);
}

int end_with(const std::exception& error) noexcept {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  if (system != nullptr && system->code() == std::errc::broken_pipe) {
    platform::end_by_closed_pipe();
    return exit_failure;
  }
  try {
    report(error.what());
  } catch (const std::exception& output_error) {
    std::fprintf(stderr, "idmill: %s\n", output_error.what());
  }
  return exit_failure;
}

}  // namespace

int run_program(std::string_view name, std::string_view summary,
                const std::vector<Command>& commands, int argc, char** argv) noexcept {
  try {
    // A closed pipe unwinds the command first, so that it cleans up, and then ends it quietly.
    const std::span<char*> arguments = platform::start_program(argc, argv);
    hide_passwords_of(arguments);
    warn_of_ignored_kernel();
    const int status = dispatch_command(name, summary, commands, static_cast<int>(arguments.size()),
                                        arguments.data());
    flush_output();
    return status;
  } catch (const std::bad_alloc&) {
    return end_with(std::runtime_error(
        "out of memory. Give the command less input at a time, or more memory; its output is "
        "incomplete"));
  } catch (const std::exception& error) {
    return end_with(error);
  }
}

}  // namespace idmill::app
