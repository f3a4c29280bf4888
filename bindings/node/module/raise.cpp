// In place of src/core/raise.cpp. The operations check every Result, so only a bug comes here, and
// the trap reaches JavaScript as an exception.

#include "idmill/error.hpp"

namespace idmill::detail {

void raise(const Failure& /*failure*/) { __builtin_trap(); }

void raise(Errc /*code*/) { __builtin_trap(); }

void raise_invalid_argument(const char* /*message*/) { __builtin_trap(); }

}  // namespace idmill::detail
