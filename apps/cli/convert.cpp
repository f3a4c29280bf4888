#include <string_view>

#include "api/convert.hpp"
#include "cli/support/each_id.hpp"
#include "cli/support/in_text.hpp"
#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

int run_convert(const Arguments& arguments) {
  const api::ConvertRequest request = read_request(api::read_convert, arguments);
  const auto convert = [&](const auto& id) { return api::convert(id, request); };
  if (arguments.has("--in-text")) {
    arguments.refuse({"ID"}, "arguments cannot go with --in-text, which reads standard input");
    arguments.refuse({"--json"}, "cannot go with --in-text");
    return rewrite_ids_in_text(arguments, convert);
  }
  arguments.refuse({"--embedded"}, "needs --in-text");
  return write_each_id(arguments, convert);
}

}  // namespace

Command convert_command() {
  return {
      "convert",
      "Write ids in another form or byte layout",
      "All 128 bits are kept, unless --lossy-v7 is given. A bad id is reported and left out, "
      "and the rest are still converted.",
      {
          ids_option(),
          {"--to", "FORM", "The form to write", choices_of<Form>(), Occurs::required},
          from_option(),
          {"--from-layout", "L", "The layout to undo first", choices_of<Layout>()},
          {"--to-layout", "L", "The layout to write", choices_of<Layout>()},
          {"--prefix", "P", "The prefix for --to typeid; a TypeID keeps its own by default"},
          {"--to-version", "N", "Turn a v1 into a v6, or back", {"1", "6"}},
          {"--lossy-v7", "",
           "Overwrite six bits of a ULID so that it is a valid v7. This cannot be undone"},
          {"--in-text", "",
           "Rewrite the ids inside any text on standard input, and keep every other byte"},
          {"--embedded", "",
           "With --in-text, also rewrite a UUID that is part of a longer name, a URL or MongoDB's "
           "$binary"},
          json_lines_option(),
          lenient_option(),
          encoding_option(),
      },
      {
          {"idmill convert 01ARZ3NDEKTSV4RRFFQ69G5FAV --to uuid", "A ULID as a UUID"},
          {"idmill convert 0x7cc379b0017f22e298c4dc0c0c07398f --from-layout mysql-swap --to uuid",
           "The id behind MySQL's swap flag"},
          {"idmill convert c232ab00-9414-11ec-b3c8-9f6bdeced846 --to uuid --to-version 6",
           "A v1 as a v6, which sorts by time"},
          {"idmill convert --in-text --to ulid < app.log", "Every id in a log as a ULID"},
      },
      run_convert};
}

}  // namespace idmill::app
