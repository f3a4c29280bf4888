#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <utility>

#include "common/command.hpp"
#include "common/help.hpp"
#include "platform/program/program.hpp"

namespace {

/// The database clients would triple every command's start-up time, so they are a program apart.
int execute_db_program(char** arguments) {
  idmill::platform::execute_sibling("idmill-db", arguments);
  std::fprintf(stderr,
               "idmill: cannot run idmill-db: %s\nIt is built, on Linux and macOS, when the "
               "SQLite, PostgreSQL and "
               "MariaDB client libraries are installed.\n",
               std::strerror(errno));
  return idmill::app::exit_failure;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 2 && idmill::app::is_help_word(argv[1]) && std::string_view(argv[2]) == "db") {
    std::swap(argv[1], argv[2]);
  }
  if (argc > 1 && std::string_view(argv[1]) == "db") {
    return execute_db_program(argv + 1);
  }
  auto commands = idmill::app::cli_commands();
  // The choices let `idmill migrate` suggest `idmill db migrate`.
  commands.push_back(
      {"db", idmill::app::db_summary, "", {{"COMMAND", "", "", {"lab", "audit", "migrate"}}}});
  return idmill::app::run_program("idmill", "Make, read, store and migrate record identifiers",
                                  commands, argc, argv);
}
