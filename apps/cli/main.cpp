#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "common/command.hpp"

namespace {

/// The database clients would triple every command's start-up time, so they are a program apart.
int execute_db_program(char** arguments) {
  std::error_code unknown_folder;
  std::string path =
      std::filesystem::read_symlink("/proc/self/exe", unknown_folder).replace_filename("idmill-db");
  arguments[0] = path.data();
  execvp(path.c_str(), arguments);
  std::fprintf(stderr,
               "idmill: cannot run idmill-db: %s\nIt is built when the SQLite, PostgreSQL and "
               "MariaDB client libraries are installed.\n",
               std::strerror(errno));
  return idmill::app::exit_failure;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "db") {
    return execute_db_program(argv + 1);
  }
  auto commands = idmill::app::cli_commands();
  commands.push_back({"db", idmill::app::db_summary});
  return idmill::app::run_program("idmill", "Make, read, store and migrate record identifiers",
                                  commands, argc, argv);
}
