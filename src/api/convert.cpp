#include "api/convert.hpp"

#include <array>

#include "api/id_fields.hpp"
#include "idmill/build.hpp"

namespace idmill::api {
namespace {

VersionChange read_version_change(Fields& fields) {
  static constexpr std::array<std::string_view, 2> versions{"1", "6"};
  if (const auto version = fields.word("to_version", versions)) {
    fields.refuse({"lossy_v7"}, "cannot go with " + fields.label("to_version"));
    return *version == "1" ? VersionChange::to_v1 : VersionChange::to_v6;
  }
  return fields.flag("lossy_v7") ? VersionChange::lossy_v7 : VersionChange::none;
}

Result<Uuid> change_version(const Uuid& id, VersionChange change) {
  switch (change) {
    case VersionChange::to_v1:
      return to_uuid1(id);
    case VersionChange::to_v6:
      return to_uuid6(id);
    case VersionChange::lossy_v7:
      return to_uuid7_lossy(to_ulid(id));
    case VersionChange::none:
      break;
  }
  return id;
}

}  // namespace

ConvertRequest read_convert(Fields& fields) {
  ConvertRequest request;
  fields.required("to");
  request.form = fields.choice<Form>("to").value_or(Form::uuid);
  request.decoding = read_decoding(fields);
  request.from_layout = fields.choice<Layout>("from_layout").value_or(Layout::rfc);
  request.to_layout = fields.choice<Layout>("to_layout").value_or(Layout::rfc);
  request.prefix = read_prefix(fields);
  if (request.form != Form::type_id) {
    fields.refuse({"prefix"}, "applies only to a TypeID");
  }
  request.version_change = read_version_change(fields);
  return request;
}

Result<std::string> convert(const Decoded& decoded, const ConvertRequest& request) {
  Result<Uuid> id = undo_layout(decoded.id, request.from_layout);
  if (id && request.version_change != VersionChange::none) {
    id = change_version(*id, request.version_change);
  }
  if (id) {
    id = apply_layout(*id, request.to_layout);
  }
  if (!id) {
    return id.error();
  }
  return spell_id(*id, request.form, request.prefix ? *request.prefix : decoded.prefix);
}

Result<std::string> convert(std::string_view text, const ConvertRequest& request) {
  const Result<Decoded> decoded = decode(text, request.decoding);
  return decoded ? convert(*decoded, request) : decoded.error();
}

Result<Json> answer_convert(Fields& fields) {
  const std::string_view input = read_id_text(fields);
  const ConvertRequest request = read_convert(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  return output_json(input, convert(input, request));
}

}  // namespace idmill::api
