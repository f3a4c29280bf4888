// The Generate panel: the page's limits and wording around the library's makers.

#include <map>

#include "api/id_fields.hpp"
#include "api/id_maker.hpp"
#include "common/magnitudes.hpp"
#include "idmill/collision.hpp"
#include "idmill/type_id.hpp"
#include "operations.hpp"

namespace idmill::web {
namespace {

constexpr std::size_t most_ids = 100'000;
constexpr std::size_t most_symbols = 10'000'000;

std::string number_text(std::size_t number) { return app::count_text(static_cast<double>(number)); }

Failure refusal(Fields& fields, std::string_view field, std::string reason) {
  fields.fail(field, std::move(reason));
  return fields.failure();
}

Result<std::size_t> whole_number(Fields& fields, const std::string& field, std::size_t most) {
  if (const auto number = api::read_count(fields.text(field).value_or(""), 1, most)) {
    return static_cast<std::size_t>(*number);
  }
  return refusal(fields, field,
                 "the " + field + " must be a whole number from 1 to " + number_text(most));
}

Result<Json> new_nanoids(Fields& fields, std::size_t count) {
  const Result<std::size_t> length = whole_number(fields, "length", max_nanoid_length);
  if (!length) {
    return length.error();
  }
  if (*length * count > most_symbols) {
    return refusal(fields, "count",
                   "the page makes at most " + number_text(most_symbols) +
                       " symbols at a time; the command line has no limit");
  }
  const Result<Alphabet> alphabet = Alphabet::make(fields.required("alphabet"));
  if (!alphabet) {
    return refusal(fields, "alphabet", alphabet.error().reason);
  }
  api::IdMaker maker({.kind = Kind::nanoid, .length = *length, .alphabet = *alphabet});
  std::string lines;
  if (const Errc code = maker.append_lines(lines, count); code != Errc::ok) {
    return Failure{code, describe(code)};
  }
  return Json{{"lines", std::move(lines)},
              {"bits", app::count_text(nanoid_space(*length, alphabet->size()).bits)}};
}

Result<Json> new_ids(Fields& fields, Kind kind, std::size_t count) {
  const Form form = named_in<Form>(fields, "form").value_or(api::usual_form(kind));
  const std::string_view prefix = form == Form::type_id ? fields.required("prefix") : "";
  if (const Result<TypeId> trial = TypeId::make(prefix, {}); !trial) {
    return refusal(fields, "prefix", trial.error().reason);
  }
  // For the life of the page, so that ids increase from one request to the next.
  static std::map<Kind, api::IdMaker> makers;
  api::IdMaker& maker = makers.try_emplace(kind, api::NewRequest{.kind = kind}).first->second;
  std::vector<Uuid> ids(count);
  if (const Errc code = maker.fill(ids); code != Errc::ok) {
    return Failure{code, describe(code)};
  }
  std::string lines;
  for (const Uuid& id : ids) {
    lines.append(api::spell_id(id, form, prefix)).append("\n");
  }
  return Json{{"lines", std::move(lines)},
              {"first", api::spell_id(ids.front(), api::usual_form(kind), prefix)}};
}

}  // namespace

Result<Json> answer_generate(Fields& fields) {
  const Result<std::size_t> count = whole_number(fields, "count", most_ids);
  if (!count) {
    return count.error();
  }
  const Kind kind = fields.choice<Kind>("kind", api::kinds_made()).value_or(Kind::v7);
  if (fields.failed()) {
    return fields.failure();
  }
  return kind == Kind::nanoid ? new_nanoids(fields, *count) : new_ids(fields, kind, *count);
}

}  // namespace idmill::web
