#pragma once

// What the page can ask for. page/protocol.ts has the shape of each request and reply.

#include <optional>
#include <string>
#include <string_view>

#include "common/json.hpp"
#include "idmill/names.hpp"

namespace idmill::web {

using app::Json;

Json answer_catalog(const Json& request);
Json answer_generate(const Json& request);
Json answer_identify(const Json& request);
Json answer_inspect(const Json& request);
Json answer_day(const Json& request);
Json answer_index(const Json& request);
Json answer_collision(const Json& request);
Json answer_advise(const Json& request);

inline std::string_view text_in(const Json& value) { return value.get_ref<const std::string&>(); }

/// Empty when the request has no such name, such as "" for "any form".
template <class Enum>
std::optional<Enum> named_in(const Json& request, const char* key) {
  return from_name<Enum>(text_in(request.at(key)));
}

/// `field` names the part of the request that is at fault, if one is.
inline Json refusal(std::string_view reason, std::string_view field = {}) {
  return {{"error", reason}, {"field", field}};
}

}  // namespace idmill::web
