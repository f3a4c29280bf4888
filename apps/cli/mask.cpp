#include <charconv>
#include <cstdint>

#include "cli/support/masking.hpp"
#include "common/id_input.hpp"
#include "idmill/ulid.hpp"

namespace idmill::app {
namespace {

Result<Uuid> mask_integer_text(Masker& masker, std::string_view text) {
  std::int64_t id = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, id);
  if (error != std::errc{} || end != last) {
    return Failure{Errc::invalid_argument, "not an integer from 0 to 9223372036854775807",
                   error == std::errc{} ? static_cast<std::size_t>(end - text.data()) : 0};
  }
  return masker.mask_integer(id);
}

Result<Uuid> mask_any_text(Masker& masker, std::string_view text) {
  if (text.size() < Ulid::text_size - 2) {
    return mask_integer_text(masker, text);
  }
  const Result<Decoded> decoded = decode(text);
  return decoded ? masker.mask(decoded->id) : decoded.error();
}

int run_mask(const Arguments& arguments) {
  Masker masker = masker_given(arguments);
  const auto mask = arguments.has("--integer") ? mask_integer_text : mask_any_text;
  return write_each_id(arguments, [&](std::string_view text) -> Result<std::string> {
    const Result<Uuid> masked = mask(masker, text);
    return masked ? Result(masked->to_string()) : masked.error();
  });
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
