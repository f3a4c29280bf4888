#include "common/command.hpp"
#include "common/output.hpp"
#include "idmill/mask.hpp"

namespace idmill::app {
namespace {

int run_keygen(const Arguments& arguments) {
  const std::string& path = arguments.list("FILE").front();
  if (path == "-") {
    throw UsageError("a key is not printed; name the file to create");
  }
  if (const Result<MaskKey> key = MaskKey::create_file(path); !key) {
    report(key.error().reason);
    return exit_failure;
  }
  report("saved a new key in " + path + ". Back it up: masked ids cannot be read without it.");
  return exit_ok;
}

}  // namespace

Command keygen_command() {
  return {"keygen",
          "Make a key file for mask and unmask",
          "The file holds 64 hex digits, and only its owner can read it. An existing file is never "
          "overwritten.",
          {{"FILE", "", "The file to create", {}, Occurs::required}},
          {{"idmill keygen id.key", "A new key"}},
          run_keygen};
}

}  // namespace idmill::app
