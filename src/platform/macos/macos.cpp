#include "platform/system.hpp"

namespace idmill::detail {

// macOS has no such request, so the fork handlers stand alone.
void wipe_on_fork(void* /*pages*/, std::size_t /*size*/) noexcept {}

}  // namespace idmill::detail
