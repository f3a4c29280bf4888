#include "cli/support/each_id.hpp"

#include "api/id_fields.hpp"
#include "common/id_input.hpp"
#include "common/json.hpp"
#include "common/output.hpp"

namespace idmill::app {

int write_each_id(const Arguments& arguments,
                  const std::function<Result<std::string>(std::string_view)>& line_for) {
  IdInput input(arguments);
  const bool json = arguments.has("--json");
  while (const auto text = input.next()) {
    if (const Result<std::string> line = line_for(*text)) {
      json ? write_json(*api::output_json(*text, line)) : write_line(*line);
    } else {
      input.reject(line.error());
    }
  }
  return input.exit_status();
}

}  // namespace idmill::app
