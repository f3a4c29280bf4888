#include "common/values.hpp"

#include <algorithm>

#include "common/output.hpp"

namespace idmill::app {

api::Fields fields_of(const Arguments& arguments, const Positionals& positionals) {
  api::Fields fields([positionals](std::string_view name) {
    std::string option = "--" + std::string(name);
    std::ranges::replace(option, '_', '-');
    const auto positional = positionals.find(name);
    return positional == positionals.end() ? option : positional->second;
  });
  for (const auto& [name, values] : arguments.all()) {
    if (name.starts_with("--")) {
      fields.add(api::field_of_option(name), values);
    }
  }
  for (const auto& [field, name] : positionals) {
    if (arguments.has(name)) {
      fields.add(field, arguments.list(name));
    }
  }
  return fields;
}

void check_fields(const api::Fields& fields) {
  std::ranges::for_each(fields.warnings(), report);
  if (fields.failed()) {
    throw UsageError(fields.failure().reason);
  }
}

}  // namespace idmill::app
