#pragma once

// How text crosses into a module and back. JavaScript writes its argument into `message_room`,
// calls a function, and reads the result from `message_data` and `message_size`.

#include <string>

// The linter reads these files as code for its own machine.
#ifdef __wasm__
#define IDMILL_WASM_EXPORT(name) [[clang::export_name(#name)]] auto name
#else
#define IDMILL_WASM_EXPORT(name) auto name
#endif

namespace idmill::wasm {

/// The argument, and then the result in its place.
extern std::string message;

}  // namespace idmill::wasm
