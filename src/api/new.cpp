#include "api/new.hpp"

#include <array>
#include <initializer_list>
#include <span>
#include <utility>

#include "api/id_fields.hpp"
#include "api/id_maker.hpp"
#include "api/nanoid_doubts.hpp"
#include "families/family.hpp"
#include "idmill/any_generators.hpp"
#include "text/lowered.hpp"

namespace idmill::api {
namespace {

/// A field that would be ignored is refused, so that nobody relies on it.
void refuse_fields_of_other_kinds(Fields& fields, Kind kind) {
  const detail::Family& family = detail::family_of(kind);
  const bool is_nanoid = kind == Kind::nanoid;
  const bool has_time = family.made_from == detail::MadeFrom::time;
  const std::initializer_list<std::pair<std::string_view, bool>> applies = {
      {"to", family.form.has_value()},
      {"prefix", family.form.has_value()},
      {"length", is_nanoid},
      {"alphabet", is_nanoid},
      // Nothing but the passing of time keeps one node's Snowflakes apart.
      {"at", has_time && !family.numeric},
      {"method", has_time && family.form && family.random_bits > 0},
      {"seed", !is_name_based(kind) && !family.numeric},
      {"namespace", is_name_based(kind)},
      {"name", is_name_based(kind)},
      {"node", family.numeric},
  };
  for (const auto& [field, does_apply] : applies) {
    if (!does_apply) {
      fields.refuse({field}, "does not apply to " + std::string(name_of(kind)));
    }
  }
}

template <class Method>
void read_method(Fields& fields, Kind kind, Method& method) {
  const auto word = fields.word("method", methods_of_making());
  if (word && !from_name<Method>(*word)) {
    fields.refuse({"method"},
                  std::string(*word) + " does not apply to " + std::string(name_of(kind)));
  }
  if (word && word != "random" && fields.has("at")) {
    fields.refuse({"method"}, std::string(*word) + " does not go with " + fields.label("at") +
                                  ", whose ids are in no order");
  }
  method = from_name<Method>(word.value_or("")).value_or(method);
}

std::optional<PreciseTime> read_time_of_making(Fields& fields, Kind kind) {
  const auto time = fields.time("at");
  if (const detail::Family& family = detail::family_of(kind); time && family.make != nullptr) {
    constexpr std::array<std::uint8_t, AnyId::max_size> zeros{};
    fields.take("at", family.make(family, *time, std::span(zeros).first(family.width)));
  }
  return time;
}

void read_node(Fields& fields, NewRequest& request) {
  request.node = fields.count("node");
  if (!request.node) {
    fields.fail("node", "a snowflake needs " + fields.label("node") +
                            ": a number that no other generator has while this one runs");
  } else if (const auto trial =
                 SnowflakeGenerator::make(*request.node, {request.flavor, request.epoch});
             !trial) {
    fields.fail("node", trial.error().reason, trial.error().code);
  }
}

void read_name(Fields& fields, NewRequest& request) {
  if (request.count > 1) {
    fields.fail("count",
                fields.label("count") + ": a name has one id, and more would be duplicates");
  }
  if (!fields.has("namespace") || !fields.has("name")) {
    fields.fail("", std::string(name_of(request.kind)) + " needs " + fields.label("namespace") +
                        " and " + fields.label("name"));
  }
  request.name_space = fields.read("namespace", read_namespace).value_or(Uuid());
  request.name = fields.text("name").value_or("");
}

}  // namespace

std::vector<std::string_view> kinds_made() {
  std::vector<std::string_view> kinds =
      detail::kind_names([](const detail::Family& family) { return family.generated; });
  kinds.emplace_back("uuid");
  return kinds;
}

std::vector<std::string_view> methods_of_making() {
  return {"counter", "counter12", "sub-ms", "random", "monotonic"};
}

bool is_name_based(Kind kind) {
  return detail::family_of(kind).made_from == detail::MadeFrom::name;
}

Form usual_form(Kind kind) { return detail::family_of(kind).form.value_or(Form::uuid); }

Result<Uuid> read_namespace(std::string_view word) {
  constexpr auto known =
      std::to_array<std::pair<std::string_view, Uuid>>({{"dns", namespaces::dns},
                                                        {"url", namespaces::url},
                                                        {"oid", namespaces::oid},
                                                        {"x500", namespaces::x500}});
  // uuidgen spells these @dns.
  const std::string bare = detail::lowered(word.substr(word.starts_with('@') ? 1 : 0));
  for (const auto& [name, id] : known) {
    if (bare == name) {
      return id;
    }
  }
  if (const auto id = Uuid::try_parse(word)) {
    return *id;
  }
  return Failure{Errc::invalid_argument,
                 "'" + std::string(word) + "' is not dns, url, oid, x500 or a UUID"};
}

NewRequest read_new(Fields& fields) {
  // To name no version is to take the default. It is no spelling of v7 where ids are read.
  if (fields.word("kind", kinds_made()) == "uuid") {
    fields.add("kind", {"v7"});
  }
  const auto [kind, flavor, epoch] = read_kind(fields, kinds_made()).value_or(KindSpec{Kind::v7});
  NewRequest request{
      .kind = kind, .count = fields.count("count").value_or(1), .flavor = flavor, .epoch = epoch};
  refuse_fields_of_other_kinds(fields, kind);
  request.form = fields.choice<Form>("to").value_or(usual_form(kind));
  if (request.form != Form::type_id) {
    fields.refuse({"prefix"}, "applies only to a TypeID");
  }
  request.prefix = read_prefix(fields).value_or("");
  request.seed = fields.count("seed");
  request.time = read_time_of_making(fields, kind);
  kind == Kind::ulid ? read_method(fields, kind, request.ulid_method)
                     : read_method(fields, kind, request.uuid7_method);
  request.length = read_length(fields).value_or(default_nanoid_length);
  request.alphabet = read_alphabet(fields);
  if (request.alphabet.symbols().find_first_of("\r\n") != std::string_view::npos) {
    fields.fail("alphabet", fields.label("alphabet") +
                                ": a line end cannot be a symbol, as ids are printed one a line");
  }
  if (kind == Kind::nanoid && !fields.failed()) {
    if (const auto doubt =
            doubt_about_duplicates(request.count, request.length, request.alphabet.size())) {
      fields.warn("length", *doubt);
    }
  }
  if (is_name_based(kind)) {
    read_name(fields, request);
  }
  if (detail::family_of(kind).numeric) {
    read_node(fields, request);
  }
  return request;
}

Result<Json> new_ids_json(const NewRequest& request) {
  if (request.count > 1'000'000 || request.count * request.length > 100'000'000) {
    return Failure{Errc::invalid_argument,
                   "JSON holds at most 1,000,000 new ids, and 100,000,000 symbols in all"};
  }
  std::string lines;
  const Errc code = IdMaker(request).append_lines(lines, static_cast<std::size_t>(request.count));
  if (code != Errc::ok) {
    return Failure{code, describe(code)};
  }
  std::vector<std::string> ids;
  for (std::size_t start = 0; start < lines.size(); start += ids.back().size() + 1) {
    ids.push_back(lines.substr(start, lines.find('\n', start) - start));
  }
  return ids_json(ids);
}

Result<Json> answer_new(Fields& fields) {
  const NewRequest request = read_new(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  return new_ids_json(request);
}

}  // namespace idmill::api
