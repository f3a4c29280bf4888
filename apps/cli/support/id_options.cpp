#include "cli/support/id_options.hpp"

#include <utility>

#include "common/output.hpp"
#include "common/values.hpp"
#include "idmill/kind.hpp"
#include "idmill/type_id.hpp"

namespace idmill::app {

std::vector<std::string_view> kinds_made() {
  return {names<Kind>.begin(), names<Kind>.begin() + static_cast<int>(Kind::sqlserver) + 1};
}

std::optional<std::size_t> length_given(const Arguments& arguments) {
  const auto text = arguments.text("--length");
  return text ? std::optional(parse_count("--length", *text, 1, max_nanoid_length)) : std::nullopt;
}

Alphabet alphabet_given(const Arguments& arguments) {
  const auto symbols = arguments.text("--alphabet");
  Result<Alphabet> alphabet = symbols ? Alphabet::make(*symbols) : Alphabet();
  if (!alphabet) {
    throw UsageError("--alphabet: " + alphabet.error().reason);
  }
  if (symbols && symbols->size() == 3 && (*symbols)[1] == '-') {
    report("--alphabet: '" + *symbols + "' is read as three symbols, not as a range");
  }
  return *std::move(alphabet);
}

std::optional<std::string> prefix_given(const Arguments& arguments) {
  auto prefix = arguments.text("--prefix");
  if (const auto id = TypeId::make(prefix.value_or(""), {}); !id) {
    throw UsageError("--prefix: " + id.error().reason);
  }
  return prefix;
}

}  // namespace idmill::app
