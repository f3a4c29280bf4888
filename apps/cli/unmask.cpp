#include "cli/support/masking.hpp"
#include "common/id_input.hpp"

namespace idmill::app {
namespace {

int run_unmask(const Arguments& arguments) {
  Masker masker = masker_given(arguments);
  const bool integer = arguments.has("--integer");
  return write_each_id(arguments, [&](std::string_view text) -> Result<std::string> {
    const Result<Decoded> masked = decode(text);
    if (!masked) {
      return masked.error();
    }
    if (integer) {
      const Result<std::int64_t> id = masker.unmask_integer(masked->id);
      return id ? Result(std::to_string(*id)) : id.error();
    }
    // A masked v7 passes the integers' check with a chance of 2^-59.
    if (masker.unmask_integer(masked->id)) {
      return Failure{Errc::invalid_argument, "this is a masked integer; add --integer"};
    }
    const Result<Uuid> id = masker.unmask(masked->id);
    return id ? Result(id->to_string()) : id.error();
  });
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
