#include <string_view>

#include "api/crypto/mask.hpp"
#include "cli/support/each_id.hpp"
#include "cli/support/masking.hpp"
#include "common/id_input.hpp"

namespace idmill::app {
namespace {

int run_unmask(const Arguments& arguments) {
  Masker masker = masker_given(arguments);
  const bool integer = arguments.has("--integer");
  return write_each_id(arguments,
                       [&](std::string_view text) { return api::unmask(masker, text, integer); });
}

}  // namespace

Command unmask_command() {
  return {"unmask",
          "Recover the v7 or integer behind a masked id",
          "With --integer, a wrong key or context, or a forged id, is an error. A v7 has no room "
          "for such a check: the result is then some other v7.",
          masking_options("The ids were integers, not v7"),
          {
              {"idmill unmask --key-file id.key < masked.txt", "The v7 behind each line"},
              {"idmill unmask --key-file id.key --context orders --integer < masked.txt",
               "The order number behind each line"},
          },
          run_unmask};
}

}  // namespace idmill::app
