#include "common/id_input.hpp"

#include <algorithm>
#include <string>

#include "common/output.hpp"
#include "core/utf8.hpp"
#include "idmill/kind.hpp"
#include "platform/program/program.hpp"

namespace idmill::app {
namespace {

std::string excerpt_of(std::string_view id) {
  constexpr std::size_t most = 100;
  return '"' + detail::printable(id.substr(0, most)) + (id.size() > most ? "…\"" : "\"");
}

}  // namespace

Option ids_option() {
  return {"ID",
          "",
          "The ids; with none, one a line from standard input. Put -- before an id that starts "
          "with a hyphen",
          {},
          Occurs::any_number};
}

Option from_option() {
  return {"--from", "FORM", "The input's form, needed for base64, base64url, base58 and int",
          choices_of<Form>()};
}

Option lenient_option() { return {"--lenient", "", "In a ULID, read I and L as 1, and O as 0"}; }

Option flavor_option() {
  return {"--flavor", "FLAVOR", "Whose Snowflake it is", choices_of<Flavor>()};
}

Option epoch_option() {
  return {"--epoch", "TIME", "In place of a flavor: when a Snowflake's or a TSID's time starts"};
}

Option json_lines_option() { return {"--json", "", "Print one JSON object a line"}; }

Option json_option() { return {"--json", "", "Print one JSON object"}; }

IdInput::IdInput(const Arguments& arguments, bool keeps_blank_lines)
    : arguments_(arguments.list("ID")), keeps_blank_lines_(keeps_blank_lines) {
  if (arguments_.empty()) {
    lines_.emplace("-", arguments.text("--encoding"));
  }
}

void IdInput::reject(const Failure& failure) {
  rejected_ = true;
  std::string message = lines_ ? "line " + std::to_string(lines_->line_number())
                               : "argument " + std::to_string(ids_read_);
  // A null byte is valid UTF-8, and the failure names it.
  std::string shown(line_);
  std::ranges::replace(shown, '\0', ' ');
  if (lines_ && !detail::is_utf8_text(shown)) {
    report(message + ": not UTF-8 text; name the input's encoding with --encoding");
    return;
  }
  const bool has_offset = failure.offset != Failure::no_offset;
  const auto start = static_cast<std::size_t>(id_.data() - line_.data());
  const std::string_view before = line_.substr(0, start + (has_offset ? failure.offset : 0));
  message += ", column " + std::to_string(detail::count_code_points(before) + 1) + ": ";
  message += failure.reason + " (";
  message += has_offset ? "offset " + std::to_string(failure.offset) + " of " : "";
  message += excerpt_of(id_) + ")";
  if (lines_ && ids_read_ == 1 && id_.find_first_of("0123456789") == std::string_view::npos) {
    message += "\nIf that is a title line, remove it. `idmill find` picks the ids out of any text.";
  } else if (line_.size() > 8 && std::ranges::count(line_, '\0') * 2 + 1 >= std::ssize(line_)) {
    message += "\nIf it is UTF-16, name the input's encoding with --encoding.";
  } else if (!lines_ && platform::file_exists(std::string(id_))) {
    message += "\nTo read the ids in that file, put < before its name.";
  }
  report(message);
}

}  // namespace idmill::app
