#include <algorithm>

#include "cli/support/advice_json.hpp"
#include "operations.hpp"

namespace idmill::web {

Json answer_advise(const Json& request) {
  const auto has_flag = [&](std::string_view flag) {
    return std::ranges::any_of(request.at("flags"),
                               [&](const Json& given) { return text_in(given) == flag; });
  };
  Needs needs;
  for (const Question& question : advice_questions()) {
    needs.*question.answer = has_flag(question.flag);
  }
  needs.ulid_in_use = has_flag("--ulid-in-use");
  needs.engine = named_in<Engine>(request, "engine").value_or(needs.engine);
  return app::advice_json(advise(needs), needs.engine);
}

}  // namespace idmill::web
