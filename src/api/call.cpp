#include "api/call.hpp"

#include <array>
#include <utility>
#include <vector>

#include "api/advise.hpp"
#include "api/collision.hpp"
#include "api/convert.hpp"
#include "api/crypto/mask.hpp"
#include "api/find.hpp"
#include "api/inspect.hpp"
#include "api/new.hpp"
#include "api/range.hpp"
#include "api/sort.hpp"
#include "api/tables/scan.hpp"
#include "api/tables/stamp.hpp"
#include "api/validate.hpp"
#include "api/volume.hpp"
#include "api/words.hpp"

namespace idmill::api {
namespace {

constexpr auto operations = std::to_array<Operation>({
    {"new", answer_new},
    {"inspect", answer_inspect},
    {"convert", answer_convert},
    {"validate", answer_validate},
    {"sort", answer_sort},
    {"range", answer_range},
    {"find", answer_find},
    {"scan", answer_scan},
    {"stamp", answer_stamp},
    {"mask", answer_mask},
    {"unmask", answer_unmask},
    {"collision", answer_collision},
    {"volume", answer_volume},
    {"advise", answer_advise},
});

}  // namespace

Reply failure_reply(const Failure& failure, std::string_view field) {
  const bool has_offset = failure.offset != Failure::no_offset;
  return {failure.code, json_line({{"error", describe(failure.code)},
                                   {"code", static_cast<int>(failure.code)},
                                   {"reason", failure.reason},
                                   {"offset", has_offset ? Json(failure.offset) : Json()},
                                   {"field", field.empty() ? Json() : Json(field)}})};
}

Reply call(const Operation& operation, std::string_view request) {
  Result<Fields> parsed = fields_from_json(request);
  if (!parsed) {
    return failure_reply(parsed.error());
  }
  Fields fields = *std::move(parsed);
  Result<Json> answered = operation.answer(fields);
  if (!answered) {
    return failure_reply(answered.error(), fields.failed_field());
  }
  Json json = *std::move(answered);
  if (!fields.warnings().empty()) {
    json["warnings"] = fields.warnings();
  }
  return {Errc::ok, json_line(json)};
}

Reply call(std::string_view operation, std::string_view request) {
  std::vector<std::string_view> known;
  for (const Operation& each : operations) {
    if (each.name == operation) {
      return call(each, request);
    }
    known.push_back(each.name);
  }
  return failure_reply({Errc::invalid_argument, "the operation " + not_one_of(operation, known)});
}

}  // namespace idmill::api
