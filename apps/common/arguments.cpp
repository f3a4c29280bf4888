#include "common/arguments.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/words.hpp"
#include "common/help.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

/// "-", a negative number and a Nano ID such as "---Xg" are values.
bool looks_like_option(std::string_view word) {
  const std::size_t hyphens = word.starts_with("--") ? 2 : 1;
  const std::string_view never_first = hyphens == 2 ? "-! \n" : "! \n0123456789";
  return word.starts_with('-') && word.size() > hyphens &&
         never_first.find(word[hyphens]) == std::string_view::npos;
}

const Option* option_spelled(const Command& command, std::string_view name) {
  const auto found = std::ranges::find_if(command.options, [&](const Option& option) {
    return !is_positional(option) && std::ranges::count(spellings_of(option), name) != 0;
  });
  return found == command.options.end() ? nullptr : &*found;
}

/// "--to=ulid" and "-n5" hold their values.
struct OptionWord {
  std::string_view name;
  std::optional<std::string_view> value;
};

OptionWord split_option(std::string_view word) {
  const bool is_long = word.starts_with("--");
  const std::size_t end = is_long ? word.find('=') : 2;
  if (end >= word.size()) {
    return {word};
  }
  return {word.substr(0, end), word.substr(end + (is_long ? 1 : 0))};
}

class ArgumentParser {
 public:
  ArgumentParser(const Command& command, std::span<char*> words)
      : command_(command), words_(words) {}

  std::optional<Arguments> parse() {
    bool options_ended = false;
    while (!words_.empty()) {
      const std::string_view word = take_word();
      if (options_ended || (word != "--" && !looks_like_option(word)) || is_hyphen_id(word)) {
        read_positional(word);
      } else if (word == "-h" || word == "--help") {
        return std::nullopt;
      } else if (word == "--") {
        options_ended = true;
      } else {
        read_option(word);
      }
    }
    if (!mistake_.empty()) {
      throw UsageError(mistake_);
    }
    std::ranges::for_each(command_.options, [&](const Option& option) { check(option); });
    return Arguments(std::move(values_));
  }

 private:
  std::string_view take_word() { return std::exchange(words_, words_.subspan(1)).front(); }

  bool takes_ids() const { return std::ranges::count(command_.options, "ID", &Option::names) != 0; }

  /// Every push id starts with a hyphen. No short option is as long.
  bool is_hyphen_id(std::string_view word) const {
    constexpr std::size_t push_id_size = 20;
    return word.size() == push_id_size && !word.starts_with("--") && takes_ids();
  }

  /// Kept until the end, as a later --help is still answered.
  void note(std::string mistake) {
    if (mistake_.empty()) {
      mistake_ = std::move(mistake);
    }
  }

  void add(const Option& option, std::string_view value) {
    values_[std::string(spellings_of(option).back())].emplace_back(value);
  }

  void read_positional(std::string_view word) {
    const auto open = std::ranges::find_if(command_.options, [&](const Option& option) {
      return is_positional(option) && (is_repeated(option) || !values_.contains(option.names));
    });
    open == command_.options.end() ? note("too many arguments") : add(*open, word);
  }

  void note_unknown_option(std::string_view name) {
    std::vector<std::string_view> known{"--help"};
    for (const Option& option : command_.options) {
      if (!is_positional(option)) {
        known.push_back(spellings_of(option).back());
      }
    }
    std::string advice = api::did_you_mean(name, known);
    if (advice.empty() && takes_ids()) {
      advice = "; put -- before an id that starts with a hyphen";
    }
    note("unknown option " + std::string(name) + advice);
  }

  void read_option(std::string_view word) {
    const auto [name, value] = split_option(word);
    const Option* option = option_spelled(command_, name);
    if (option == nullptr) {
      note_unknown_option(word.substr(0, word.find('=')));
    } else if (option->value.empty()) {
      value.value_or("true") == "true" ? add(*option, "true")
                                       : note(std::string(name) + " takes no value");
    } else if (value) {
      add(*option, *value);
    } else if (value_follows()) {
      add(*option, take_word());
    } else {
      note(std::string(name) + " needs a value");
    }
  }

  /// The next option is no value: a shell variable before it was probably empty.
  bool value_follows() const {
    const std::string_view next = words_.empty() ? "" : words_.front();
    return !words_.empty() && option_spelled(command_, next.substr(0, next.find('='))) == nullptr;
  }

  void check(const Option& option) {
    const std::string name(spellings_of(option).back());
    const auto given = values_.find(name);
    if (given == values_.end()) {
      if (option.occurs == Occurs::required || option.occurs == Occurs::at_least_once) {
        throw UsageError(name + " is required");
      }
      return;
    }
    if (given->second.size() > 1 && !is_repeated(option) && !option.value.empty()) {
      throw UsageError(name + " is given more than once");
    }
    for (std::string& value : given->second) {
      if (!option.choices.empty()) {
        value = or_usage_error(api::read_word(value, option.choices), name);
      }
    }
  }

  const Command& command_;
  std::span<char*> words_;
  Arguments::Values values_;
  std::string mistake_;
};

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
  return ArgumentParser(command, {argv + 1, argv + argc}).parse();
}

}  // namespace idmill::app
