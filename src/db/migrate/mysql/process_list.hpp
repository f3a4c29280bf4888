#pragma once

#include <string>
#include <vector>

#include "db/connection.hpp"

namespace idmill::db::migrate::mysql {

/// One of the server's threads.
struct Process {
  std::string id;
  std::string user;
  std::string command;
  std::string state;

  bool is_replicating() const {
    return user == "system user" && (command == "Slave_SQL" || state.ends_with(" to send event") ||
                                     state.starts_with("Queueing "));
  }
};

/// Those that this user may see. On MySQL 9, information_schema.PROCESSLIST cannot be read while
/// any session runs a statement that holds an emoji or a binary value, so this asks with SHOW.
inline std::vector<Process> process_list(Connection& connection) {
  std::vector<Process> processes;
  for (const Row& row : connection.query("SHOW PROCESSLIST")) {
    processes.push_back({.id = row[0].text(),
                         .user = row[1].text(),
                         .command = row[4].text(),
                         .state = row[6].text()});
  }
  return processes;
}

}  // namespace idmill::db::migrate::mysql
