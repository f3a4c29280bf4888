#include <cmath>

#include "cli/support/magnitudes.hpp"
#include "id_maker.hpp"
#include "idmill/collision.hpp"
#include "idmill/type_id.hpp"
#include "operations.hpp"

namespace idmill::web {
namespace {

constexpr std::size_t most_ids = 100'000;
constexpr std::size_t most_symbols = 10'000'000;

/// Empty unless it is a whole number from 1 to `most`. An empty field arrives as null.
std::optional<std::size_t> whole_number(const Json& value, std::size_t most) {
  const double number = value.is_number() ? value.get<double>() : 0;
  if (number < 1 || number > static_cast<double>(most) || number != std::floor(number)) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(number);
}

std::string number_text(std::size_t number) { return app::count_text(static_cast<double>(number)); }

Json range_refusal(const std::string& field, std::size_t most) {
  return refusal("the " + field + " must be a whole number from 1 to " + number_text(most), field);
}

Json new_nanoids(const Json& request, std::size_t count) {
  const auto length = whole_number(request.at("length"), max_nanoid_length);
  if (!length) {
    return range_refusal("length", max_nanoid_length);
  }
  if (*length * count > most_symbols) {
    return refusal("the page makes at most " + number_text(most_symbols) +
                       " symbols at a time; the command line has no limit",
                   "count");
  }
  const Result<Alphabet> alphabet = Alphabet::make(text_in(request.at("alphabet")));
  if (!alphabet) {
    return refusal(alphabet.error().reason, "alphabet");
  }
  NanoidGenerator generator = *NanoidGenerator::make({.length = *length, .alphabet = *alphabet});
  std::string lines;
  if (const Errc code = generator.try_append(lines, count, "\n"); code != Errc::ok) {
    return refusal(describe(code));
  }
  return {{"lines", std::move(lines)},
          {"bits", app::count_text(nanoid_space(*length, alphabet->size()).bits)}};
}

Json new_ids(const Json& request, Kind kind, std::size_t count) {
  const Form form = named_in<Form>(request, "form").value_or(usual_form(kind));
  const std::string_view prefix = form == Form::type_id ? text_in(request.at("prefix")) : "";
  if (const Result<TypeId> trial = TypeId::make(prefix, {}); !trial) {
    return refusal(trial.error().reason, "prefix");
  }
  // One for the life of the page, so that ids increase from one request to the next.
  static IdMaker maker;
  const Result<std::vector<Uuid>> ids = maker.make(kind, count);
  if (!ids) {
    return refusal(ids.error().reason);
  }
  const auto spell = [&](const Uuid& id, Form as) {
    return as == Form::type_id ? TypeId::make(prefix, id)->to_string() : encode(id, as);
  };
  std::string lines;
  for (const Uuid& id : *ids) {
    lines.append(spell(id, form)).append("\n");
  }
  return {{"lines", std::move(lines)}, {"first", spell(ids->front(), usual_form(kind))}};
}

}  // namespace

Json answer_generate(const Json& request) {
  const auto count = whole_number(request.at("count"), most_ids);
  if (!count) {
    return range_refusal("count", most_ids);
  }
  const Kind kind = named_in<Kind>(request, "kind").value_or(Kind::unknown);
  return kind == Kind::nanoid ? new_nanoids(request, *count) : new_ids(request, kind, *count);
}

}  // namespace idmill::web
