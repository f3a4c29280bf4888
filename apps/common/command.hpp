#pragma once

// A command is data. Its parser, its --help, the man page and the completions all come from it.

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/names.hpp"

namespace idmill::app {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

/// Ends the program with `exit_usage`. Any other exception ends it with `exit_failure`.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Occurs { optional, required, any_number, at_least_once };

struct Option {
  /// "--to", "-n,--count", or a name in capitals for a positional argument: "ID".
  std::string_view names;
  /// What help calls the value, such as "FORM"; "FILE" completes file names. Empty for a flag, and
  /// for a positional argument.
  std::string_view value;
  std::string_view help;
  /// When not empty, the only values allowed, in any spelling that `api::read_word` takes.
  std::vector<std::string_view> choices;
  Occurs occurs = Occurs::optional;
};

template <class Enum>
std::vector<std::string_view> choices_of() {
  return {names<Enum>.begin(), names<Enum>.end()};
}

/// What the user gave, under each option's last name: "--count" or "ID".
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  explicit Arguments(Values values) : values_(std::move(values)) {}

  bool has(std::string_view name) const { return values_.contains(name); }
  std::optional<std::string> text(std::string_view name) const;
  const std::vector<std::string>& list(std::string_view name) const;
  const Values& all() const noexcept { return values_; }

  template <class Enum>
  std::optional<Enum> choice(std::string_view name) const {
    const auto word = text(name);
    return word ? from_name<Enum>(*word) : std::nullopt;
  }

  /// Throws a UsageError, "NAME WHY", for the first of these options that was given.
  void refuse(std::initializer_list<std::string_view> names, std::string_view why) const;

 private:
  Values values_;
};

struct Example {
  std::string_view command;
  std::string_view purpose;
};

struct Command {
  std::string_view name;
  /// One line, with no full stop.
  std::string_view summary;
  /// Further sentences for --help and the man page. May be empty.
  std::string_view details;
  std::vector<Option> options;
  std::vector<Example> examples;
  /// Returns the exit status.
  int (*run)(const Arguments&) = nullptr;
};

std::vector<Command> cli_commands();
std::vector<Command> db_commands();

inline constexpr std::string_view db_summary =
    "Measure, audit and migrate the keys of a real database";

/// Parses the arguments, runs the command, flushes its output and reports any exception. `name` is
/// what users type: "idmill" or "idmill db".
int run_program(std::string_view name, std::string_view summary,
                const std::vector<Command>& commands, int argc, char** argv) noexcept;

}  // namespace idmill::app
