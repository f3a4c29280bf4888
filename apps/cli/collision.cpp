#include "idmill/collision.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "common/command.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"
#include "idmill/alphabet.hpp"
#include "idmill/generators.hpp"
#include "support/magnitudes.hpp"
#include "support/usage.hpp"

namespace idmill::app {
namespace {

constexpr double one_in_a_billion = 1e-9;
constexpr double even_odds = 0.5;
constexpr double comparison_rate = 1000;

/// What the user stated. The rest is solved for.
struct Givens {
  std::optional<double> count;
  std::optional<double> probability;
  std::optional<double> per_second;
};

struct Odds {
  CollisionRow id;
  double count = 0;
  double probability = 0;
  std::optional<double> per_second;
};

Givens read_givens(const Arguments& arguments) {
  Givens givens;
  if (const auto rate = arguments.text("--rate")) {
    givens.per_second = parse_rate("--rate", *rate);
  }
  if (const auto count = arguments.text("--count")) {
    arguments.refuse({"--duration"}, "and --count both give the count; keep one");
    // With an exponent a count may pass 2^64. Without one, 1.000 is refused as ambiguous.
    givens.count = count->find_first_of("eE") == std::string::npos
                       ? static_cast<double>(parse_count("--count", *count))
                       : parse_number("--count", *count);
    if (*givens.count != std::floor(*givens.count)) {
      throw UsageError("--count must be a whole number");
    }
  } else if (const auto duration = arguments.text("--duration")) {
    if (!givens.per_second) {
      throw UsageError("--duration needs --rate");
    }
    givens.count = std::round(parse_duration("--duration", *duration).count() * *givens.per_second);
  }
  if (const auto text = arguments.text("--probability")) {
    const bool percent = text->ends_with('%');
    givens.probability =
        parse_number("--probability", text->substr(0, text->size() - (percent ? 1 : 0))) /
        (percent ? 100 : 1);
  }
  return givens;
}

std::size_t read_alphabet_size(const Arguments& arguments) {
  const auto symbols = arguments.text("--alphabet");
  return (symbols ? or_usage_error(Alphabet::make(*symbols)) : Alphabet()).size();
}

CollisionRow nanoid_row(std::size_t length, std::size_t alphabet_size) {
  return {
      "Nano ID, " + std::to_string(length) + " of " + std::to_string(alphabet_size) + " symbols",
      nanoid_space(length, alphabet_size)};
}

CollisionRow read_id_space(const Arguments& arguments) {
  if (const auto bits = arguments.text("--bits")) {
    arguments.refuse({"--kind", "--length", "--alphabet", "--method"}, "does not go with --bits");
    return {"Random ids", {parse_number("--bits", *bits)}};
  }
  const bool has_shape = arguments.has("--length") || arguments.has("--alphabet");
  const Kind kind = arguments.choice<Kind>("--kind").value_or(has_shape ? Kind::nanoid : Kind::v7);
  const std::string name(name_of(kind));
  if (kind == Kind::v4 || kind == Kind::ulid || kind == Kind::nanoid) {
    arguments.refuse({"--method"}, "does not go with " + name);
  }
  if (kind == Kind::nanoid) {
    const auto length = arguments.text("--length");
    return nanoid_row(
        length ? parse_count("--length", *length, 1, max_nanoid_length) : default_nanoid_length,
        read_alphabet_size(arguments));
  }
  arguments.refuse({"--length", "--alphabet"}, "is for Nano IDs");
  if (const auto method = arguments.choice<Uuid7Method>("--method")) {
    const CollisionRow row = uuid7_method_spaces()[static_cast<std::size_t>(*method)];
    return {name + ", method " + row.name, row.space};
  }
  return {kind == Kind::ulid ? "ULID" : name, or_usage_error(id_space(kind))};
}

/// Solves for the probability when the count is given, and otherwise for the count.
Odds solve_odds(const CollisionRow& id, const Givens& givens) {
  const auto rate = givens.per_second;
  if (givens.count) {
    return {id, *givens.count, or_usage_error(collision_probability(id.space, *givens.count, rate)),
            rate};
  }
  const double probability = givens.probability.value_or(even_odds);
  const Result<double> count = collision_count(id.space, probability, rate);
  if (!count && count.error().code == Errc::value_too_large) {
    return {id, std::numeric_limits<double>::infinity(), probability, rate};
  }
  return {id, or_usage_error(count), probability, rate};
}

Json odds_json(const Odds& odds) {
  constexpr double exact_integers_end = 0x1p53;
  return {{"name", odds.id.name},
          {"bits", odds.id.space.bits},
          {"per_millisecond", odds.id.space.per_millisecond},
          {"count", odds.count <= exact_integers_end ? Json(static_cast<std::uint64_t>(odds.count))
                                                     : Json(odds.count)},
          {"probability", odds.probability},
          {"per_second", odds.per_second ? Json(*odds.per_second) : Json()},
          {"seconds", odds.per_second ? Json(odds.count / *odds.per_second) : Json()}};
}

Json odds_list_json(const std::vector<Odds>& list) {
  Json results = Json::array();
  for (const Odds& odds : list) {
    results.push_back(odds_json(odds));
  }
  return results;
}

std::string odds_chance_text(const Odds& odds) {
  return odds.count < 2 ? "0" : chance_text(odds.probability);
}

std::string odds_count_text(const Odds& odds) {
  const std::string ids = count_text(odds.count) + (odds.count == 1 ? " id" : " ids");
  if (odds.per_second && std::isfinite(odds.count)) {
    return ids + " (" + duration_text(odds.count / *odds.per_second) + " at " +
           count_text(*odds.per_second) + " a second)";
  }
  return odds.id.space.per_millisecond ? ids + " in one millisecond" : ids;
}

void write_space_heading(const CollisionRow& id) {
  write_line(paint(id.name + ": " + count_text(id.space.bits) + " random bits", Colour::bold));
}

void write_millisecond_note(bool has_rate) {
  write_line();
  write(wrap(std::string("Only ids of the same millisecond can collide. Each is counted as coming "
                         "from its own generator, the worst case: ids that share a counter never "
                         "collide.") +
             (has_rate ? "" : " Give --rate to spread them over time.")));
}

/// The same question for each method of making a v7.
std::vector<Odds> odds_by_method(const Givens& givens) {
  std::vector<Odds> list;
  for (const CollisionRow& method : uuid7_method_spaces()) {
    list.push_back(solve_odds(method, givens));
  }
  return list;
}

void write_methods(const std::vector<Odds>& methods) {
  std::vector<std::vector<std::string>> rows{{"Method", "Random bits", "Ids", "Chance"}};
  for (const Odds& odds : methods) {
    const bool is_default = odds.id.name == name_of(Uuid7Options{}.method);
    rows.push_back({odds.id.name + (is_default ? " (idmill's default)" : ""),
                    count_text(odds.id.space.bits), count_text(odds.count),
                    odds_chance_text(odds)});
  }
  write_line();
  write(table(rows, "lrrr"));
}

void answer_for_one_space(const Arguments& arguments, const Givens& givens) {
  const CollisionRow id = read_id_space(arguments);
  std::vector<Odds> results;
  if (!givens.count && !givens.probability) {
    for (const double probability : {1e-18, one_in_a_billion, 1e-6, 0.01}) {
      results.push_back(solve_odds(id, {{}, probability, givens.per_second}));
    }
  }
  results.push_back(solve_odds(id, givens));
  const bool is_any_v7 = id.space.per_millisecond && !arguments.has("--method") &&
                         arguments.choice<Kind>("--kind") != Kind::ulid;
  const std::vector<Odds> methods = is_any_v7 ? odds_by_method(givens) : std::vector<Odds>();
  if (arguments.has("--json")) {
    Json json = odds_json(results.back());
    json["results"] = odds_list_json(results);
    json["methods"] = odds_list_json(methods);
    write_json(json);
    return;
  }
  write_space_heading(id);
  for (const Odds& odds : results) {
    write_line(givens.count ? "The chance of a collision among " + odds_count_text(odds) + " is " +
                                  odds_chance_text(odds) + "."
                            : "The chance of a collision reaches " + odds_chance_text(odds) +
                                  " at " + odds_count_text(odds) + ".");
  }
  if (is_any_v7) {
    write_methods(methods);
  }
  if (id.space.per_millisecond) {
    write_millisecond_note(givens.per_second.has_value());
  }
}

void answer_with_length(const Arguments& arguments, const Givens& givens, double count,
                        double probability) {
  constexpr std::string_view why =
      "leaves nothing to solve for: a count with a probability gives a Nano ID's length";
  arguments.refuse({"--bits", "--length", "--method"}, why);
  if (arguments.choice<Kind>("--kind").value_or(Kind::nanoid) != Kind::nanoid) {
    arguments.refuse({"--kind"}, why);
  }
  const std::size_t symbols = read_alphabet_size(arguments);
  const std::size_t length = or_usage_error(nanoid_length_for(count, probability, symbols));
  const Odds odds = solve_odds(nanoid_row(length, symbols), givens);
  if (arguments.has("--json")) {
    Json json = odds_json(odds);
    json["length"] = length;
    write_json(json);
    return;
  }
  write_space_heading(odds.id);
  write(wrap("A length of " + std::to_string(length) +
             " is the least that keeps the chance within " + chance_text(probability) + ". Among " +
             odds_count_text(odds) + " it is " + odds_chance_text(odds) + "."));
}

void answer_with_comparison(bool as_json, double per_second) {
  const std::string at_rate = "At " + count_text(per_second) + "/s, 1 in 1e9";
  std::vector<std::vector<std::string>> rows{
      {"", "Random bits", "Ids to 1 in 1e9", "Ids to even odds", at_rate}};
  std::vector<Odds> results;
  for (const CollisionRow& id : collision_comparison()) {
    const Odds rare = solve_odds(id, {{}, one_in_a_billion, {}});
    const Odds even = solve_odds(id, {{}, even_odds, {}});
    const Odds in_time = solve_odds(id, {{}, one_in_a_billion, per_second});
    results.insert(results.end(), {rare, even, in_time});
    const std::string unit = id.space.per_millisecond ? " a ms" : "";
    rows.push_back({id.name, count_text(id.space.bits), count_text(rare.count) + unit,
                    count_text(even.count) + unit, duration_text(in_time.count / per_second)});
  }
  if (as_json) {
    write_json({{"results", odds_list_json(results)}});
    return;
  }
  write(table(rows, "lrrrr"));
  std::string methods;
  for (const CollisionRow& method : uuid7_method_spaces()) {
    methods += (methods.empty() ? "" : ", ") + method.name + " " + count_text(method.space.bits);
  }
  write_line();
  write(
      wrap("A v7 or ULID can collide only with one of the same millisecond, from a generator that "
           "shares no counter with its own. A v7's random bits, by method: " +
           methods + "."));
}

int run_collision(const Arguments& arguments) {
  const Givens givens = read_givens(arguments);
  const bool names_an_id =
      std::ranges::any_of(std::array{"--kind", "--bits", "--length", "--alphabet", "--method"},
                          [&](const char* option) { return arguments.has(option); });
  if (givens.count && givens.probability) {
    answer_with_length(arguments, givens, *givens.count, *givens.probability);
  } else if (names_an_id || givens.count || givens.probability) {
    answer_for_one_space(arguments, givens);
  } else {
    answer_with_comparison(arguments.has("--json"), givens.per_second.value_or(comparison_rate));
  }
  return exit_ok;
}

}  // namespace

Command collision_command() {
  return {
      "collision",
      "Work out the risk that two ids are equal",
      "A count gives the probability, a probability gives the count, and both give the least "
      "length of a Nano ID. A rate adds the time. With no arguments it compares the usual ids.",
      {{"--kind",
        "KIND",
        "The kind of id (default: v7, or nanoid with --length or --alphabet)",
        {"v7", "v4", "ulid", "nanoid", "typeid", "sqlserver"}},
       {"--bits", "N", "Random bits, in place of a kind"},
       {"--method", "METHOD", "How the v7 is made (default: all 74 bits random)",
        choices_of<Uuid7Method>()},
       {"--length", "N", "The Nano ID's length (default: 21)"},
       {"--alphabet", "SYMBOLS", "The Nano ID's symbols (default: A-Z, a-z, 0-9, _ and -)"},
       {"-n,--count", "N", "How many ids, such as 1e9"},
       {"--probability", "P", "The chance of any collision, such as 1e-9 or 1%"},
       {"--rate", "N/UNIT", "How fast ids are made, by all generators together, such as 1000/s"},
       {"--duration", "DURATION", "For how long at that rate, such as 10y, in place of a count"},
       {"--json", "", "Print one JSON object"}},
      {{"idmill collision", "Compare v4, v7, ULID and Nano IDs"},
       {"idmill collision --length 10 --count 1e6", "The risk among a million short Nano IDs"},
       {"idmill collision --count 1e9 --probability 1e-6", "How long a Nano ID must be"},
       {"idmill collision --kind v7 --rate 1e6/s --probability 1e-9", "How long v7 stays safe"}},
      run_collision};
}

}  // namespace idmill::app
