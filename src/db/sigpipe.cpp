#include "db/sigpipe.hpp"

#include <pthread.h>

namespace idmill::db {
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

}  // namespace

SigpipeShield::SigpipeShield() noexcept : was_pending_(is_sigpipe_pending()) {
  const sigset_t signals = only_sigpipe();
  pthread_sigmask(SIG_BLOCK, &signals, &old_mask_);
}

SigpipeShield::~SigpipeShield() {
  if (!was_pending_ && is_sigpipe_pending()) {
    const sigset_t signals = only_sigpipe();
    const timespec at_once{};
    sigtimedwait(&signals, nullptr, &at_once);
  }
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

}  // namespace idmill::db
