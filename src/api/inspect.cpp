#include "api/inspect.hpp"

#include <optional>
#include <string>

#include "api/id_fields.hpp"

namespace idmill::api {
namespace {

Json unix_ms_json(std::optional<PreciseTime> time) {
  return time ? Json(to_timestamp(*time).time_since_epoch().count()) : Json();
}

}  // namespace

InspectOptions read_inspect(Fields& fields) {
  return {read_decoding(fields), fields.choice<Layout>("from_layout").value_or(Layout::rfc)};
}

Json inspection_json(std::string_view input, const Inspection& inspection) {
  const Identity& identity = inspection.identity;
  Json json{{"input", input},
            {"kind", name_of(identity.kind)},
            {"confidence", name_of(identity.confidence)},
            {"uuid", identity.decoded ? Json(identity.decoded->id.to_string()) : Json()},
            {"ulid", identity.decoded ? Json(encode(identity.decoded->id, Form::ulid)) : Json()},
            {"unix_ms", unix_ms_json(identity.time)},
            {"time", or_null(inspection.time)},
            {"version", or_null(inspection.version)},
            {"variant", or_null(inspection.variant)},
            {"fields", Json::array()},
            {"forms", Json::object()},
            {"layouts", Json::object()},
            {"reveals", Json::array()},
            {"readings", Json::array()},
            {"notes", inspection.notes},
            {"title", inspection.title},
            {"text", inspection.text},
            {"reveals_text", Json::array()}};
  for (const Field& field : inspection.fields) {
    json["fields"].push_back({{"name", field.name},
                              {"role", name_of(field.role)},
                              {"first_bit", field.first_bit},
                              {"bits", field.bits},
                              {"value", field.value},
                              {"offset", field.offset},
                              {"text", inspection.text.substr(field.offset, field.size)}});
  }
  for (const auto& [form, text] : inspection.forms) {
    json["forms"][std::string(name_of(form))] = text;
  }
  for (const auto& [layout, text] : inspection.layouts) {
    json["layouts"][std::string(name_of(layout))] = text;
  }
  for (const Disclosure& disclosure : inspection.reveals) {
    json["reveals"].push_back(name_of(disclosure.leak));
    json["reveals_text"].push_back(disclosure.explanation);
  }
  for (const Reading& reading : inspection.readings) {
    json["readings"].push_back({{"kind", name_of(reading.kind)},
                                {"layout", name_of(reading.layout)},
                                {"confidence", name_of(reading.confidence)},
                                {"uuid", reading.id.to_string()},
                                {"unix_ms", unix_ms_json(reading.time)},
                                {"explanation", reading.explanation}});
  }
  return json;
}

Result<Json> answer_inspect(Fields& fields) {
  const std::string_view input = read_id_text(fields);
  const InspectOptions options = read_inspect(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  const Result<Inspection> inspection = inspect(input, time_now(), options);
  return inspection ? Result(inspection_json(input, *inspection)) : inspection.error();
}

}  // namespace idmill::api
