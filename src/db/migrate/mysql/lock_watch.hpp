#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "db/connection.hpp"
#include "db/migrate/migrate.hpp"

namespace idmill::db::migrate::mysql {

/// While one exists, it ends any statement of `session` that waits for a metadata lock for longer
/// than `limit`. All who want the table queue behind that statement, and the server's own limit
/// counts in whole seconds.
class LockWatch {
 public:
  LockWatch(Connection& watcher, const std::string& session, Seconds limit);
  LockWatch(const LockWatch&) = delete;
  LockWatch& operator=(const LockWatch&) = delete;
  ~LockWatch();

 private:
  void watch(Connection& watcher, const std::string& session, Seconds limit);
  /// False once it is time to stop.
  bool rest(Seconds time);

  std::mutex mutex_;
  std::condition_variable ended_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace idmill::db::migrate::mysql
