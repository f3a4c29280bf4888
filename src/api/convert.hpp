#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/form.hpp"
#include "idmill/layout.hpp"

namespace idmill::api {

enum class VersionChange { none, to_v1, to_v6, lossy_v7 };

struct ConvertRequest {
  DecodeOptions decoding;
  Layout from_layout = Layout::rfc;
  VersionChange version_change = VersionChange::none;
  Layout to_layout = Layout::rfc;
  Form form = Form::uuid;
  /// A valid TypeID prefix. Without one, a TypeID keeps its own.
  std::optional<std::string> prefix;
};

ConvertRequest read_convert(Fields& fields);

Result<std::string> convert(const Decoded& decoded, const ConvertRequest& request);
Result<std::string> convert(std::string_view text, const ConvertRequest& request);

Result<Json> answer_convert(Fields& fields);

}  // namespace idmill::api
