#include "common/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>
#include <utility>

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
  declared->take_all();
  if (is_repeated(option) && is_positional(option)) {
    declared->expected(1, -1)->allow_extra_args();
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

const Option* option_spelled(const Command& command, std::string_view word) {
  const auto found = std::ranges::find_if(command.options, [&](const Option& option) {
    return !is_positional(option) && std::ranges::count(spellings_of(option), word) != 0;
  });
  return found == command.options.end() ? nullptr : &*found;
}

/// CLI11 would take the next option for the value, as when a shell variable was empty.
void require_value(const Command& command, std::string_view option, std::span<char*> following) {
  const std::string_view next = following.empty() ? "" : following.front();
  if (following.empty() || option_spelled(command, next.substr(0, next.find('='))) != nullptr) {
    throw UsageError(std::string(option) + " needs a value");
  }
}

/// CLI11 splits `[a,b]` into a list, and gives `--option=` the next word for its value. A null,
/// which no argument can hold, prevents both; `values_given` removes it.
std::string shielded(std::string word) {
  if (word.starts_with('[')) {
    word.insert(word.begin(), '\0');
  } else if (word.starts_with("--") && word.ends_with('=')) {
    word.push_back('\0');
  }
  return word;
}

/// The arguments, last first as CLI11 takes them.
std::vector<std::string> words_for_parser(const Command& command, std::span<char*> given) {
  std::vector<std::string> words;
  bool is_value = false;
  bool options_ended = false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string word = given[i];
    words.push_back(shielded(word));
    if (std::exchange(is_value, false) || options_ended) {
      continue;
    }
    options_ended = word == "--";
    // Or a Nano ID would show the help, and pass for valid.
    if (word.starts_with("-h") && word != "-h") {
      refuse_extra(command, word);
    }
    const Option* option = option_spelled(command, word);
    is_value = option != nullptr && !option->value.empty();
    if (is_value) {
      require_value(command, word, given.subspan(i + 1));
    }
  }
  std::ranges::reverse(words);
  return words;
}

std::vector<std::string> values_given(const Option& option, const CLI::Option& parsed) {
  std::vector<std::string> values = parsed.results();
  if (values.size() > 1 && !is_repeated(option) && !option.value.empty()) {
    throw UsageError(std::string(spellings_of(option).back()) + " is given more than once");
  }
  for (std::string& value : values) {
    std::erase(value, '\0');
    if (!option.choices.empty()) {
      value = chosen_word(option, value);
    }
  }
  return values;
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
    parser.parse(words_for_parser(command, {argv + 1, argv + argc}));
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
    if (declared[i]->count() != 0) {
      values.emplace(spellings_of(option).back(), values_given(option, *declared[i]));
    }
  }
  return Arguments(std::move(values));
}

}  // namespace idmill::app
