#include "cli/support/masking.hpp"

#include "common/id_input.hpp"

namespace idmill::app {

std::vector<Option> masking_options(std::string_view integer_help) {
  return {
      ids_option(),
      {"--key-file", "FILE", "A file made by `idmill keygen`", {}, Occurs::required},
      {"--context", "TEXT", "Gives an unrelated map under the same key; use the table's name"},
      {"--integer", "", integer_help},
      encoding_option(),
  };
}

Masker masker_given(const Arguments& arguments) {
  return Masker(*MaskKey::read_file(arguments.list("--key-file").front()),
                arguments.text("--context").value_or(""));
}

}  // namespace idmill::app
