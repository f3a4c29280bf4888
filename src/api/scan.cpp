#include "api/scan.hpp"

#include <string_view>

#include "api/find.hpp"
#include "text/iso8601.hpp"

namespace idmill::api {
namespace {

Json scan_time_json(std::optional<Timestamp> time) {
  return time ? Json(detail::to_iso8601(*time)) : Json();
}

Json group_json(const IdGroup& group) {
  Json json{{"kind", name_of(group.kind)},
            {"layout", name_of(group.layout)},
            {"count", group.count},
            {"share", group.share},
            {"earliest", scan_time_json(group.earliest)},
            {"latest", scan_time_json(group.latest)},
            {"future", group.future},
            {"example", group.example}};
  if (const auto& shape = group.nanoid) {
    json["nanoid"] = {
        {"length", shape->length}, {"alphabet_size", shape->alphabet_size}, {"bits", shape->bits}};
  }
  return json;
}

}  // namespace

ScanOptions read_scan(Fields& fields) {
  return {fields.choice<Storage>("storage"), fields.choice<Form>("from", findable_forms())};
}

Json scan_json(const ScanReport& scanned, std::optional<Storage> storage) {
  Json json{{"ids", scanned.census.total},
            {"lines", scanned.lines},
            {"lines_without_id", scanned.lines_without_id},
            {"lines_with_several", scanned.lines_with_several},
            {"kinds", Json::array()},
            {"timeline", nullptr},
            {"duplicates", scanned.duplicates ? Json(scanned.duplicates->count) : Json()},
            {"storage", storage ? Json(name_of(*storage)) : Json()},
            {"order", nullptr},
            {"findings", Json::array()}};
  for (const IdGroup& group : scanned.census.groups) {
    json["kinds"].push_back(group_json(group));
  }
  if (const auto& timeline = scanned.timeline) {
    json["timeline"] = {{"first", scan_time_json(timeline->first)},
                        {"last", scan_time_json(timeline->last)},
                        {"counts", timeline->counts}};
  }
  if (const auto& fit = scanned.order) {
    json["order"] = {{"adjacent", fit->adjacent},
                     {"distant", fit->distant},
                     {"by_time", fit->by_time ? Json(*fit->by_time) : Json()}};
  }
  for (const Finding& finding : scanned.findings) {
    json["findings"].push_back({{"rule", finding.rule},
                                {"severity", name_of(finding.severity)},
                                {"evidence", finding.evidence},
                                {"fix", finding.fix}});
  }
  return json;
}

Result<Json> answer_scan(Fields& fields) {
  const std::string_view input = fields.required("input");
  const ScanOptions options = read_scan(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  Scanner scanner(time_now(), options);
  scanner.feed(input);
  return scan_json(scanner.finish(), options.storage);
}

}  // namespace idmill::api
