#include "db/migrate/survey/program_phrases.hpp"

#include <algorithm>

namespace idmill::db::migrate {
namespace {

/// Whether an operand ends or starts here, and is not part of a larger expression.
bool bounds_operand(const sql::Token& token) {
  return token.kind != sql::Token::Kind::symbol || token.is_one_of({"(", ")", ",", ";"});
}

}  // namespace

ProgramPhrases::ProgramPhrases(const ProgramNames& names, bool is_view)
    : names_(names),
      tokens_(names.tokens()),
      passes_keys_on_(is_view && std::ranges::none_of(tokens_, [](const sql::Token& token) {
                        return is_any(token, {"union", "except", "intersect"});
                      })) {}

std::size_t ProgramPhrases::opening(std::size_t i) const {
  const int depth = tokens_[i].depth;
  while (i < tokens_.size() && tokens_[i].depth >= depth) {
    --i;
  }
  return i;
}

std::string ProgramPhrases::phrase_at(std::size_t first, std::size_t last) const {
  std::string phrase;
  for (std::size_t i = first - std::min<std::size_t>(first, 3); i <= last + 3 && i < tokens_.size();
       ++i) {
    phrase.append(!phrase.empty() && tokens_[i].start > tokens_[i - 1].end() ? " " : "")
        .append(tokens_[i].text.substr(0, 40));
  }
  return phrase;
}

std::size_t ProgramPhrases::place_of(std::size_t i) const {
  std::size_t place = 0;
  for (; i < tokens_.size() && (tokens_[i].depth > 0 || !tokens_[i].is("select")); --i) {
    place += tokens_[i].depth == 0 && tokens_[i] == "," ? 1U : 0U;
  }
  return place;
}

bool ProgramPhrases::is_item(std::size_t first, std::size_t last) const {
  return tokens_[first - 1].is_one_of({"(", ","}) && tokens_[last + 1].is_one_of({")", ","});
}

bool ProgramPhrases::is_selected(std::size_t first, std::size_t last) const {
  return tokens_[first].depth == 0 &&
         (tokens_[first - 1] == "," || is_any(tokens_[first - 1], {"select", "distinct"})) &&
         (tokens_[last + 1] == "," || is_any(tokens_[last + 1], {"from", "as"}));
}

std::size_t ProgramPhrases::link_size(std::size_t i) const {
  if (tokens_[i].is_one_of({"=", "<>", "!=", "<=>", ":="}) || tokens_[i].is("into")) {
    return 1;
  }
  if (tokens_[i].is("in") && tokens_[i + 1] == "(" && tokens_[i + 2].is("select")) {
    return 3;
  }
  const std::size_t distinct = tokens_[i + 1].is("not") ? i + 2 : i + 1;
  return tokens_[i].is("is") && tokens_[distinct].is("distinct") ? distinct + 2 - i : 0;
}

bool ProgramPhrases::pairs_keys(std::size_t first) const {
  const std::size_t size = link_size(names_.last_of(first) + 1);
  const std::size_t other = names_.last_of(names_.last_of(first) + 1 + size);
  // `SELECT a, id INTO v, w` does not put id in v.
  const bool is_list = tokens_[names_.last_of(first) + 1].is("into") && tokens_[first - 1] == ",";
  return size != 0 && !is_list && names_.is_key(names_.last_of(first)) && names_.is_key(other) &&
         bounds_operand(tokens_[first - 1]) && bounds_operand(tokens_[other + 1]);
}

std::vector<std::size_t> ProgramPhrases::items_of(std::size_t open) const {
  std::vector<std::size_t> items{open + 1};
  for (std::size_t i = open + 1; i < tokens_.closing(open); ++i) {
    if (tokens_[i] == "," && tokens_[i].depth == tokens_[open].depth + 1) {
      items.push_back(i + 1);
    }
  }
  return items;
}

Destination ProgramPhrases::destination_of(std::size_t first, std::size_t last) const {
  for (; tokens_[first].depth > 0; last = tokens_.closing(first)) {
    const std::size_t open = opening(first);
    if (tokens_[last + 1] == "::" || (tokens_[open + 1].is("select") && first != open + 2)) {
      return {};
    }
    const bool passes_on = !tokens_[open - 1].is_name() ||
                           is_any(tokens_[open - 1], {"coalesce", "nullif", "greatest", "least",
                                                      "max", "min", "select"});
    if (!passes_on) {
      const std::vector<std::size_t> items = items_of(open);
      const auto later = std::ranges::upper_bound(items, first);
      return {names_.name_at(open - 1), static_cast<std::size_t>(later - items.begin()),
              items.size()};
    }
    first = open;
  }
  while (first < tokens_.size() &&
         (tokens_[first].depth > 0 ||
          !is_any(tokens_[first], {"select", "returning", "from", "where", "set", "query"}))) {
    --first;
  }
  return {.is_output =
              tokens_[last + 1] != "::" && is_any(tokens_[first], {"select", "returning"})};
}

bool ProgramPhrases::is_inserted_pair(std::size_t first) const {
  const std::size_t open = opening(first);
  const bool is_value = tokens_[open - 1].is("values") && tokens_[open - 2] == ")";
  const std::size_t columns = is_value ? opening(open - 3) : open;
  const std::size_t values = tokens_.closing(columns) + 2;
  if (!tokens_[values - 1].is("values") || tokens_[tokens_.closing(values) + 1] == ",") {
    return false;
  }
  const std::vector<std::size_t> own = items_of(open);
  const std::vector<std::size_t> others = items_of(is_value ? columns : values);
  const auto place = static_cast<std::size_t>(std::ranges::find(own, first) - own.begin());
  return place < others.size() && names_.is_key(names_.last_of(others[place])) &&
         is_item(others[place], names_.last_of(others[place]));
}

bool ProgramPhrases::is_grouped_by(std::size_t first, std::size_t last) const {
  while (tokens_[first - 1] == "," && tokens_[first - 2].is_name()) {
    first = names_.first_of(first - 2);
  }
  return tokens_[first - 1].is("by") && is_any(tokens_[first - 2], {"group", "partition"}) &&
         bounds_operand(tokens_[last + 1]);
}

bool ProgramPhrases::is_passed_on(std::size_t first, std::size_t last) const {
  if (!passes_keys_on_ || !is_selected(first, last)) {
    return false;
  }
  const std::string alias = names_.name_at(tokens_[last + 1].is("as") ? last + 2 : last);
  bool may_use_alias = false;
  for (std::size_t i = last + 1; i < tokens_.size(); ++i) {
    may_use_alias = may_use_alias || is_any(tokens_[i], {"having", "order"});
    if (may_use_alias && names_.name_at(i) == alias && tokens_[i - 1] != "." &&
        tokens_[i + 1] != ".") {
      return false;
    }
  }
  return true;
}

bool ProgramPhrases::keeps_meaning(std::size_t first, std::size_t last) const {
  const sql::Token& next = tokens_[last + 1];
  const bool tests_null = next.is("is") && bounds_operand(tokens_[first - 1]) &&
                          tokens_[tokens_[last + 2].is("not") ? last + 3 : last + 2].is("null");
  const bool is_counted =
      next == ")" && tokens_[tokens_[first - 1].is("distinct") ? first - 3 : first - 2].is("count");
  if (tests_null || is_counted || (next == "%" && tokens_[last + 2].is("type")) ||
      is_grouped_by(first, last) || pairs_keys(first)) {
    return true;
  }
  // A comparison has one to four tokens.
  for (std::size_t size = 1; size <= 4; ++size) {
    if (link_size(first - size) == size && pairs_keys(names_.first_of(first - size - 1))) {
      return true;
    }
  }
  return is_item(first, last) &&
         (is_any(tokens_[opening(first) - 1],
                 {"using", "conflict", "json_build_object", "jsonb_build_object"}) ||
          is_inserted_pair(first));
}

}  // namespace idmill::db::migrate
