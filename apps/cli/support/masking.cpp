#include "cli/support/masking.hpp"

#include "common/id_input.hpp"

namespace idmill::app {

std::vector<Option> masking_options(std::string_view integer_help) {
  return {
      ids_option(),
      {"--key-file", "FILE", "A file made by `idmill keygen`", {}, Occurs::required},
      {"--context", "TEXT", "Gives an unrelated map under the same key; use the table's name"},
      {"--integer", "", integer_help},
      json_lines_option(),
      encoding_option(),
  };
}

Masker masker_given(const Arguments& arguments) {
  const std::string& path = arguments.list("--key-file").front();
  if (MaskKey::from_hex(path)) {
    throw UsageError(
        "--key-file takes the name of a file, never the key: others can see arguments");
  }
  return Masker(*MaskKey::read_file(path), arguments.text("--context").value_or(""));
}

}  // namespace idmill::app
