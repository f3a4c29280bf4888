#include "common/help.hpp"

#include <algorithm>

#include "common/terminal.hpp"

namespace idmill::app {
namespace {

constexpr std::size_t help_width = 80;

std::string help_heading(std::string_view title) {
  return '\n' + paint(title, Colour::bold) + '\n';
}

std::string help_entry(const std::string& label, std::string_view text, std::size_t indent) {
  const std::string start = "  " + label;
  const std::string lines = wrap(text, indent, help_width);
  const std::size_t taken = display_width(start);
  return taken + 2 <= indent && !lines.empty() ? start + lines.substr(taken) : start + '\n' + lines;
}

std::string help_example(const Example& example) {
  return "  " + paint("# " + std::string(example.purpose), Colour::dim) + "\n  " +
         std::string(example.command) + '\n';
}

}  // namespace

bool is_help_word(std::string_view word) {
  return word == "help" || word == "--help" || word == "-h";
}

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

bool is_repeated(const Option& option) {
  return option.occurs == Occurs::any_number || option.occurs == Occurs::at_least_once;
}

std::vector<std::string_view> spellings_of(const Option& option) {
  const std::size_t comma = option.names.find(',');
  if (comma == std::string_view::npos) {
    return {option.names};
  }
  return {option.names.substr(0, comma), option.names.substr(comma + 1)};
}

std::string label_of(const Option& option) {
  std::string label;
  for (const std::string_view spelling : spellings_of(option)) {
    label.append(label.empty() ? "" : ", ").append(spelling);
  }
  if (is_positional(option)) {
    return is_repeated(option) ? label + "…" : label;
  }
  return option.value.empty() ? label : label + ' ' + std::string(option.value);
}

std::string description_of(const Option& option) {
  std::string text(option.help);
  std::string_view separator = ". One of: ";
  for (const std::string_view choice : option.choices) {
    text.append(separator).append(choice);
    separator = ", ";
  }
  return text;
}

std::string synopsis_of(std::string_view program, const Command& command) {
  std::string synopsis = std::string(program) + ' ' + std::string(command.name);
  bool has_more = false;
  for (const Option& option : command.options) {
    if (option.occurs == Occurs::required || option.occurs == Occurs::at_least_once) {
      synopsis += ' ' + label_of(option);
    } else if (is_positional(option)) {
      synopsis += " [" + label_of(option) + ']';
    } else {
      has_more = true;
    }
  }
  return has_more ? synopsis + " [OPTIONS]" : synopsis;
}

std::string command_help(std::string_view program, const Command& command) {
  std::string help = wrap(std::string(command.summary) + '.', 0, help_width);
  help += help_heading("Usage") + "  " + synopsis_of(program, command) + '\n';
  if (!command.details.empty()) {
    help += '\n' + wrap(command.details, 0, help_width);
  }
  help += help_heading("Options");
  for (const Option& option : command.options) {
    help += help_entry(label_of(option), description_of(option), 24);
  }
  help += help_entry("-h, --help", "Show this help", 24);
  help += help_heading("Examples");
  for (const Example& example : command.examples) {
    help += help_example(example);
  }
  return help;
}

std::string program_help(std::string_view program, std::string_view summary,
                         const std::vector<Command>& commands) {
  const std::string name(program);
  std::string help = wrap(std::string(summary) + '.', 0, help_width);
  help += help_heading("Usage") + "  " + name + " COMMAND [OPTIONS]\n";
  help += "  " + name + " COMMAND --help\n  " + name + " help COMMAND\n  " + name + " --version\n";
  help += help_heading("Commands");
  for (const Command& command : commands) {
    help += help_entry(std::string(command.name), command.summary, 13);
  }
  help += help_heading("Examples");
  constexpr std::size_t examples_shown = 3;
  for (std::size_t i = 0; i < std::min(commands.size(), examples_shown); ++i) {
    help += commands[i].examples.empty() ? "" : help_example(commands[i].examples.front());
  }
  return help;
}

}  // namespace idmill::app
