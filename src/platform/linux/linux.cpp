#include <sys/mman.h>
#include <unistd.h>

#include "platform/system.hpp"

namespace idmill::detail {

void wipe_on_fork([[maybe_unused]] void* pages, [[maybe_unused]] std::size_t size) noexcept {
#ifdef MADV_WIPEONFORK
  if (static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) <= size) {
    // Kernels before 4.14 refuse, which leaves the handlers.
    madvise(pages, size, MADV_WIPEONFORK);
  }
#endif
}

}  // namespace idmill::detail
