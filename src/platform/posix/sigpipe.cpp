#include "platform/posix/sigpipe.hpp"

#include <pthread.h>

namespace idmill::detail {
namespace {

sigset_t only_sigpipe() noexcept {
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  return signals;
}

bool is_sigpipe_pending() noexcept {
  sigset_t pending{};
  return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

void discard_pending_sigpipe() noexcept {
  const sigset_t signals = only_sigpipe();
#ifdef __APPLE__
  // It has no sigtimedwait.
  int taken = 0;
  sigwait(&signals, &taken);
#else
  const timespec at_once{};
  sigtimedwait(&signals, nullptr, &at_once);
#endif
}

}  // namespace

SigpipeShield::SigpipeShield() noexcept : was_pending_(is_sigpipe_pending()) {
  const sigset_t signals = only_sigpipe();
  pthread_sigmask(SIG_BLOCK, &signals, &old_mask_);
}

SigpipeShield::~SigpipeShield() {
  if (!was_pending_ && is_sigpipe_pending()) {
    discard_pending_sigpipe();
  }
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

void keep_sigpipe_handling(void (*start)()) noexcept {
  struct sigaction handling{};
  sigaction(SIGPIPE, nullptr, &handling);
  start();
  sigaction(SIGPIPE, &handling, nullptr);
}

}  // namespace idmill::detail
