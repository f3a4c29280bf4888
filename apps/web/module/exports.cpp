// The module's whole interface. The caller writes an operation's name, a line feed and a JSON
// request into `request_room`, calls `answer_request`, and reads the JSON reply.

#include <array>
#include <string>

#include "api/call.hpp"
#include "operations.hpp"

namespace idmill::web {
namespace {

constexpr auto page_operations = std::to_array<api::Operation>({
    {"catalog", answer_catalog},
    {"generate", answer_generate},
    {"identify", answer_identify},
    {"fault", answer_fault},
    {"day", answer_day},
    {"index", answer_index},
    {"odds_curve", answer_odds_curve},
});

/// The request, and then the reply in its place.
std::string message;

api::Reply reply_to(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('\n'));
  const std::string_view request = text.substr(text.find('\n') + 1);
  for (const api::Operation& operation : page_operations) {
    if (operation.name == name) {
      return api::call(operation, request);
    }
  }
  return api::call(name, request);
}

}  // namespace

extern "C" char* request_room(std::size_t size) {
  message.assign(size, '\0');
  return message.data();
}

/// The reply ends at a null character, and lasts until the next request.
extern "C" const char* answer_request() {
  message = reply_to(message).json;
  return message.c_str();
}

}  // namespace idmill::web
