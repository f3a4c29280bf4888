#include "api/advise.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "api/words.hpp"
#include "common/command.hpp"
#include "common/input.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"
#include "platform/program/program.hpp"
#include "storage/engines.hpp"

namespace idmill::app {
namespace {

/// Asks until the answer spells or begins exactly one of the choices. An empty answer takes the
/// first.
std::size_t ask_to_choose(LineReader& input, const std::string& prompt,
                          const std::vector<std::string_view>& choices) {
  while (true) {
    std::fputs(prompt.c_str(), stderr);
    const auto line = input.next();
    if (!line) {
      std::fputs("\n", stderr);
      throw std::runtime_error("the input ended before the last question");
    }
    std::string answer(api::word_spelled(*line, choices).value_or(*line));
    std::erase_if(answer, [](char c) { return c == ' ' || c == '\t'; });
    const auto matches = [&](std::string_view choice) {
      return detail::starts_with_caseless(answer, choice.substr(0, answer.size())) &&
             answer.size() <= choice.size();
    };
    if (answer.empty() || std::ranges::count_if(choices, matches) == 1) {
      return static_cast<std::size_t>(std::ranges::find_if(choices, matches) - choices.begin());
    }
    std::fputs("That is not one of the answers.\n", stderr);
  }
}

Needs ask_for_needs() {
  LineReader input("-", std::nullopt);
  Needs needs;
  std::string command = "idmill advise";
  for (const Question& question : advice_questions()) {
    if (ask_to_choose(input, std::string(question.text) + " [y/N] ", {"no", "yes"}) == 1) {
      needs.*question.answer = true;
      command.append(" ").append(question.flag);
    }
  }
  std::string engines;
  for (const std::string_view name : names<Engine>) {
    engines.append(engines.empty() ? "" : ", ").append(name);
  }
  const std::string prompt = "Which engine: " + engines + "? [postgresql] ";
  needs.engine = static_cast<Engine>(ask_to_choose(input, prompt, choices_of<Engine>()));
  command.append(" --engine ").append(name_of(needs.engine));
  std::fputs(("\nThe same without questions: " + command + "\n\n").c_str(), stderr);
  return needs;
}

bool should_ask(const Arguments& arguments) {
  const auto given = [&](const Question& question) { return arguments.has(question.flag); };
  return std::ranges::none_of(advice_questions(), given) && !arguments.has("--ulid-in-use") &&
         !arguments.has("--engine") && !arguments.has("--json") &&
         platform::is_terminal(platform::Stream::input) &&
         platform::is_terminal(platform::Stream::error);
}

void write_advice_heading(const std::string& text) {
  write_line();
  write_line(paint(text, Colour::bold));
}

void write_recipes(const AdvisedColumn& column) {
  write_advice_heading("Making " + std::string(column.name));
  std::vector<std::vector<std::string>> rows;
  for (const Recipe& recipe : column.recipes) {
    rows.push_back(
        {"  " + std::string(recipe.language), paint(std::string(recipe.note), Colour::dim)});
    std::istringstream code{std::string(recipe.imports) + "\n" + std::string(recipe.code)};
    for (std::string line; std::getline(code, line);) {
      if (!line.empty()) {
        rows.push_back({"", line});
      }
    }
    if (!recipe.to_text.empty()) {
      rows.push_back({"", paint("back to text: ", Colour::dim) + recipe.to_text});
    }
  }
  write(table(rows));
}

void write_alternative(const Alternative& alternative) {
  write_advice_heading("Another table");
  write(wrap(alternative.reason, 2));
  write_line(alternative.definition);
  write_recipes(alternative.key);
}

void write_schemes() {
  write_advice_heading("The schemes side by side");
  std::vector<std::vector<std::string>> rows{
      {"  Scheme", "Size", "Characters", "Order", "Case", "URL-safe", "Leaks"}};
  for (const SchemeSummary& row : scheme_summaries()) {
    rows.push_back({"  " + std::string(row.name), std::string(row.size),
                    std::string(row.text_length), std::string(row.order),
                    std::string(row.letter_case), std::string(row.url_safe),
                    std::string(row.leaks)});
  }
  write(table(rows));
}

void write_advice(const Advice& advice, Engine engine) {
  const std::string engine_title(detail::facts_of(engine).title);
  write_line(paint("Use " + advice.title, Colour::green));
  write(wrap(advice.reason, 2));
  write_advice_heading("Runner-up");
  write(wrap(advice.runner_up, 2));
  write_advice_heading("Table for " + engine_title);
  write_line(advice.definition);
  write_advice_heading("Traps on " + engine_title);
  for (const std::string_view trap : advice.traps) {
    write(wrap(trap, 4).replace(2, 1, "-"));
  }
  std::ranges::for_each(advice.columns, write_recipes);
  if (advice.alternative) {
    write_alternative(*advice.alternative);
  }
  write_schemes();
  write_line();
  write(wrap(advice.caution));
}

int run_advise(const Arguments& arguments) {
  const Needs needs =
      should_ask(arguments) ? ask_for_needs() : read_request(api::read_advise, arguments);
  const Advice advice = advise(needs);
  if (arguments.has("--json")) {
    write_json(api::advice_json(advice, needs.engine));
  } else {
    write_advice(advice, needs.engine);
  }
  return exit_ok;
}

}  // namespace

Command advise_command() {
  return {"advise",
          "Choose an id, and get its table definition and traps",
          "Run bare on a terminal, it asks six questions. Otherwise each flag is a yes, and its "
          "absence a no.",
          {{"--sorted", "", "Ids should sort by creation time"},
           {"--public", "", "They are shown in URLs or APIs"},
           {"--hide-time", "", "Those who see an id must not learn its creation time"},
           {"--distributed", "", "They are made by the application or by several services"},
           {"--short", "", "Their text should be short, for links or for people to read"},
           {"--ulid-in-use", "", "You have ULIDs already"},
           {"--engine", "ENGINE", "The database (default: postgresql)", choices_of<Engine>()},
           {"--json", "", "Print one JSON object"}},
          {{"idmill advise", "Answer the questions"},
           {"idmill advise --sorted --distributed --engine mysql", "A key for services on MySQL"}},
          run_advise};
}

}  // namespace idmill::app
