#pragma once

// For idmill::db, around calls to a database's client library.

#include <csignal>

namespace idmill::detail {

/// While one exists, this thread's write to a closed socket fails without a SIGPIPE. The process's
/// handling of that signal stays as it is.
class SigpipeShield {
 public:
  SigpipeShield() noexcept;
  SigpipeShield(const SigpipeShield&) = delete;
  SigpipeShield& operator=(const SigpipeShield&) = delete;
  ~SigpipeShield();

 private:
  sigset_t old_mask_{};
  bool was_pending_ = false;
};

/// Calls `start`, and undoes whatever it did to the process's handling of SIGPIPE.
void keep_sigpipe_handling(void (*start)()) noexcept;

}  // namespace idmill::detail
