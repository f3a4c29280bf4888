#include "common/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "common/help.hpp"

namespace idmill::app {
namespace {

CLI::Option* declare_option(CLI::App& parser, const Option& option) {
  const std::string spelling(option.names);
  if (option.value.empty() && !is_positional(option)) {
    return parser.add_flag(spelling)->disable_flag_override();
  }
  CLI::Option* declared = parser.add_option(spelling);
  declared->required(option.occurs == Occurs::required || option.occurs == Occurs::at_least_once);
  if (is_repeated(option)) {
    declared->take_all();
    if (is_positional(option)) {
      declared->expected(1, -1)->allow_extra_args();
    }
  }
  return declared;
}

std::string chosen_word(const Option& option, const std::string& given) {
  std::string word = CLI::detail::to_lower(given);
  if (std::ranges::find(option.choices, word) == option.choices.end()) {
    throw UsageError(std::string(spellings_of(option).back()) + ": '" + given + "' is not one of " +
                     CLI::detail::join(option.choices, ", "));
  }
  return word;
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& extra) {
  if (!extra.starts_with('-')) {
    throw UsageError("too many arguments");
  }
  const bool takes_ids = std::ranges::any_of(
      command.options, [](const Option& option) { return option.names == "ID"; });
  throw UsageError("unknown option " + extra.substr(0, extra.find('=')) +
                   (takes_ids ? "; put -- before an id that starts with a hyphen" : ""));
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view name) const {
  const std::vector<std::string>& values = list(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

const std::vector<std::string>& Arguments::list(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second;
}

void Arguments::refuse(std::initializer_list<std::string_view> names, std::string_view why) const {
  for (const std::string_view name : names) {
    if (has(name)) {
      throw UsageError(std::string(name) + ' ' + std::string(why));
    }
  }
}

std::optional<Arguments> parse_arguments(const Command& command, int argc, char** argv) {
  CLI::App parser;
  parser.allow_extras();
  std::vector<const CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) {
    declared.push_back(declare_option(parser, option));
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const std::string& extra : parser.remaining()) {
    if (extra != "--") {
      refuse_extra(command, extra);
    }
  }
  Arguments::Values values;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const Option& option = command.options[i];
    for (const std::string& given : declared[i]->results()) {
      values[std::string(spellings_of(option).back())].push_back(
          option.choices.empty() ? given : chosen_word(option, given));
    }
  }
  return Arguments(std::move(values));
}

}  // namespace idmill::app
