#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>

#include "manual/manual.hpp"

namespace {

void save(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path);
  file << text << std::flush;
}

}  // namespace

int main(int argc, char** argv) try {
  namespace app = idmill::app;
  if (argc != 2) {
    std::fputs("usage: idmill_manual_writer SHARE_FOLDER\n", stderr);
    return app::exit_usage;
  }
  app::Manual manual{{"", app::cli_commands()}};
#ifdef IDMILL_HAS_DB
  manual.push_back({"db", app::db_commands()});
#endif
  const std::filesystem::path share = argv[1];
  save(share / "bash-completion/completions/idmill", app::bash_completion(manual));
  save(share / "zsh/vendor-completions/_idmill", app::zsh_completion(manual));
  save(share / "fish/vendor_completions.d/idmill.fish", app::fish_completion(manual));
  save(share / "man/man1/idmill.1", app::man_page(manual));
  return app::exit_ok;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return idmill::app::exit_failure;
}
