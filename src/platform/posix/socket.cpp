#include "platform/posix/socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace idmill::detail {

bool await_socket(int descriptor, bool or_writable, std::chrono::milliseconds limit) noexcept {
  pollfd socket{.fd = descriptor,
                .events = static_cast<short>(or_writable ? POLLIN | POLLOUT : POLLIN)};
  using Clock = std::chrono::steady_clock;
  for (const auto deadline = Clock::now() + limit;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int ready =
        poll(&socket, 1, limit.count() == 0 ? -1 : std::max(static_cast<int>(left.count()), 0));
    if (ready >= 0 || errno != EINTR) {
      return ready != 0;
    }
  }
}

void break_socket(int descriptor) noexcept { shutdown(descriptor, SHUT_RDWR); }

}  // namespace idmill::detail
