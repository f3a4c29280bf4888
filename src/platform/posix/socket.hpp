#pragma once

// For idmill::db, on a socket that a database's client library opened.

#include <chrono>

namespace idmill::detail {

/// Waits until the socket can be read or, if asked, written. False when `limit` passed first; zero
/// is no limit. The caller's signals do not lengthen the wait.
bool await_socket(int descriptor, bool or_writable, std::chrono::milliseconds limit) noexcept;

/// Ends the connection, and leaves the descriptor for its owner to close.
void break_socket(int descriptor) noexcept;

}  // namespace idmill::detail
