#include "idmill/inspect.hpp"

#include <bitset>

#include "core/utf8.hpp"
#include "idmill/find.hpp"
#include "operations.hpp"
#include "platform/platform.hpp"
#include "text/iso8601.hpp"
#include "text/trim.hpp"

namespace idmill::web {
namespace {

Timestamp floored(PreciseTime time) { return std::chrono::floor<std::chrono::milliseconds>(time); }

InspectOptions inspect_options(const Json& request) {
  return {{named_in<Form>(request, "form"), request.at("lenient").get<bool>()},
          named_in<Layout>(request, "layout").value_or(Layout::rfc)};
}

/// The ids in a line that is not one itself, such as a line of a log.
Json ids_within(std::string_view text) {
  constexpr std::size_t most = 20;
  Json ids = Json::array();
  std::size_t from = 0;
  while (const auto found = find_id(text, from)) {
    if (found->text == text || ids.size() == most) {
      break;
    }
    ids.push_back(found->text);
    from = static_cast<std::size_t>(found->text.data() - text.data()) + found->text.size();
  }
  return ids;
}

/// Cuts the text around the character at fault, because JavaScript does not count in bytes.
Json fault_json(std::string_view text, const Failure& failure) {
  Json fault = refusal(failure.reason);
  fault["within"] = ids_within(text);
  if (failure.offset <= text.size()) {
    const std::string_view before = text.substr(0, failure.offset);
    const std::string_view rest = text.substr(failure.offset);
    const std::size_t size = rest.empty() ? 0 : detail::code_point_size(rest);
    fault["place"] = {{"column", detail::count_code_points(before) + 1},
                      {"before", detail::printable(before)},
                      {"at", detail::printable(rest.substr(0, size))},
                      {"after", detail::printable(rest.substr(size))}};
  }
  return fault;
}

Json fields_json(const Inspection& inspection) {
  std::string bits;
  if (const auto& decoded = inspection.identity.decoded) {
    for (const std::uint8_t byte : decoded->id.bytes()) {
      bits += std::bitset<8>(byte).to_string();
    }
  }
  Json fields = Json::array();
  std::size_t done = 0;
  for (const Field& field : inspection.fields) {
    fields.push_back({{"name", field.name},
                      {"role", name_of(field.role)},
                      {"value", field.value},
                      {"bits", bits.substr(static_cast<std::size_t>(field.first_bit),
                                           static_cast<std::size_t>(field.bits))},
                      {"gap", inspection.text.substr(done, field.offset - done)},
                      {"text", inspection.text.substr(field.offset, field.size)}});
    done = field.offset + field.size;
  }
  return fields;
}

Json inspection_json(const Inspection& inspection) {
  const Identity& identity = inspection.identity;
  Json json{{"kind", name_of(identity.kind)},    {"confidence", name_of(identity.confidence)},
            {"title", inspection.title},         {"text", inspection.text},
            {"fields", fields_json(inspection)}, {"forms", Json::object()},
            {"layouts", Json::object()},         {"reveals", Json::array()},
            {"notes", inspection.notes}};
  if (identity.time && inspection.time) {
    json["time"] = {{"utc", *inspection.time},
                    {"unix_ms", floored(*identity.time).time_since_epoch().count()}};
  }
  for (const Inspection::InForm& each : inspection.forms) {
    json["forms"][std::string(name_of(each.form))] = each.text;
  }
  for (const Inspection::InLayout& each : inspection.layouts) {
    json["layouts"][std::string(name_of(each.layout))] = each.text;
  }
  for (const Disclosure& disclosure : inspection.reveals) {
    json["reveals"].push_back(disclosure.explanation);
  }
  for (const Reading& reading : inspection.readings) {
    json["notes"].push_back(reading.explanation);
  }
  return json;
}

}  // namespace

Json answer_identify(const Json& request) {
  const InspectOptions options = inspect_options(request);
  const Timestamp now = floored(detail::system_time());
  Json rows = Json::array();
  for (const Json& line : request.at("lines")) {
    const std::string_view text = detail::trim_id(text_in(line));
    if (text.empty()) {
      continue;
    }
    const Result<Identity> identity = identify(text, now, options);
    Json row{{"line", line}, {"text", detail::printable(text)}};
    if (identity) {
      row["kind"] = name_of(identity->kind);
      if (const auto time = identity->time) {
        row["time"] = detail::to_iso8601(*time, identity->time_decimals);
      }
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

Json answer_inspect(const Json& request) {
  const std::string_view text = detail::trim_id(text_in(request.at("text")));
  const Result<Inspection> inspection =
      inspect(text, floored(detail::system_time()), inspect_options(request));
  return inspection ? inspection_json(*inspection) : fault_json(text, inspection.error());
}

}  // namespace idmill::web
