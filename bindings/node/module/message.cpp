#include "message.hpp"

#include <cstddef>

namespace idmill::wasm {

std::string message;

IDMILL_WASM_EXPORT(message_room)(std::size_t size) {
  message.resize(size);
  return message.data();
}

IDMILL_WASM_EXPORT(message_data)() { return message.data(); }

IDMILL_WASM_EXPORT(message_size)() { return message.size(); }

}  // namespace idmill::wasm
