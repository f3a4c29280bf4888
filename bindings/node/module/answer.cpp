// The interface of operations.wasm. The message is an operation's name, a line feed and a JSON
// request, and becomes the JSON reply.

#include "web/module/operations.hpp"

#include <string_view>

#include "api/call.hpp"
#include "message.hpp"

namespace idmill::wasm {
namespace {

api::Reply reply_to(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('\n'));
  const std::string_view request = text.substr(text.find('\n') + 1);
  for (const api::Operation& operation : web::page_operations) {
    if (operation.name == name) {
      return api::call(operation, request);
    }
  }
  return api::call(name, request);
}

}  // namespace

IDMILL_WASM_EXPORT(answer)() { message = reply_to(message).json; }

}  // namespace idmill::wasm
