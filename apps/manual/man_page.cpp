#include "common/help.hpp"
#include "embedded/manual_1.hpp"
#include "idmill/version.h"
#include "manual/manual.hpp"

namespace idmill::app {
namespace {

/// One line of text that roff cannot take for a request.
std::string roff_line(std::string_view text) {
  std::string line = replaced(replaced(text, "\\", "\\e"), "-", "\\-");
  line = replaced(replaced(line, "'", "\\(aq"), "`", "\\(ga");
  return "\\&" + replaced(replaced(line, "…", "..."), "\n", "\n.br\n\\&") + '\n';
}

std::string man_section(const std::string& program, const Command& command) {
  std::string text = ".SS\n" + roff_line(synopsis_of(program, command));
  text += roff_line(std::string(command.summary) + ". " + std::string(command.details));
  for (const Option& option : command.options) {
    text += ".TP\n.B " + roff_line(label_of(option)) + roff_line(description_of(option) + '.');
  }
  for (const Example& example : command.examples) {
    text += ".PP\n" + roff_line(std::string(example.purpose) + ':');
    text += ".RS 2\n.B " + roff_line(example.command) + ".RE\n";
  }
  return text;
}

}  // namespace

std::string man_page(const Manual& manual) {
  std::string sections;
  for (const auto& [word, commands] : manual) {
    for (const Command& command : commands) {
      sections += man_section(word.empty() ? "idmill" : "idmill " + std::string(word), command);
    }
  }
  return replaced(replaced(embedded::manual_1, "{version}", IDMILL_VERSION_STRING), "{commands}",
                  sections);
}

}  // namespace idmill::app
