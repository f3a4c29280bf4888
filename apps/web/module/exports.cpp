// The module's whole interface. The page writes a JSON request into `request_room`, calls
// `answer_request`, and reads the JSON reply.

#include <array>
#include <string>

#include "operations.hpp"

namespace idmill::web {
namespace {

struct Operation {
  std::string_view name;
  Json (*answer)(const Json&);
};

constexpr auto operations = std::to_array<Operation>({
    {"catalog", answer_catalog},
    {"generate", answer_generate},
    {"identify", answer_identify},
    {"inspect", answer_inspect},
    {"day", answer_day},
    {"index", answer_index},
    {"collision", answer_collision},
    {"advise", answer_advise},
});

/// The request, and then the reply in its place.
std::string message;

Json reply_to(const Json& request) {
  const auto name = text_in(request.at("operation"));
  for (const Operation& operation : operations) {
    if (operation.name == name) {
      return operation.answer(request);
    }
  }
  return refusal("no such operation");
}

}  // namespace

extern "C" char* request_room(std::size_t size) {
  message.assign(size, '\0');
  return message.data();
}

/// The reply ends at a null character, and lasts until the next request.
extern "C" const char* answer_request() {
  message = reply_to(Json::parse(message)).dump(-1, ' ', false, Json::error_handler_t::replace);
  return message.c_str();
}

}  // namespace idmill::web
