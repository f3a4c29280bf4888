#include <string_view>

#include "api/crypto/mask.hpp"
#include "cli/support/each_id.hpp"
#include "cli/support/masking.hpp"
#include "common/id_input.hpp"

namespace idmill::app {
namespace {

int run_mask(const Arguments& arguments) {
  Masker masker = masker_given(arguments);
  const bool integer = arguments.has("--integer");
  return write_each_id(arguments,
                       [&](std::string_view text) { return api::mask(masker, text, integer); });
}

}  // namespace

Command mask_command() {
  return {"mask",
          "Turn a v7 or an integer into a v4 that shows no time, order or volume",
          "The same key and context always give the same result, and `idmill unmask` reverses it. "
          "A masked id does not replace an access check.",
          masking_options("Take only integers, from 0 to 9223372036854775807"),
          {
              {"idmill mask 1042 --key-file id.key --context orders", "An order's public id"},
              {"idmill mask --key-file id.key < ids.txt", "Mask each line"},
          },
          run_mask};
}

}  // namespace idmill::app
