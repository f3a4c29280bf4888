#pragma once

#include <csignal>

namespace idmill::db {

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

}  // namespace idmill::db
