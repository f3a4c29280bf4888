#include "operations.hpp"

#include "common/magnitudes.hpp"

namespace idmill::web {

std::size_t whole_number(Fields& fields, const std::string& field, std::size_t least,
                         std::size_t most) {
  const std::string_view text = fields.text(field).value_or("");
  if (const auto number = api::read_count(text, least, most)) {
    return static_cast<std::size_t>(*number);
  }
  const bool has_separator = text.find_first_of(".,' ") != std::string_view::npos;
  fields.fail(field, "the " + field + " must be a whole number from " + std::to_string(least) +
                         " to " + app::count_text(static_cast<double>(most)) +
                         (has_separator ? ", typed with no point, comma or space" : ""));
  return least;
}

}  // namespace idmill::web
