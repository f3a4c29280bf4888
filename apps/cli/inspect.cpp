#include "idmill/inspect.hpp"

#include <algorithm>
#include <utility>

#include "cli/support/inspection_view.hpp"
#include "cli/support/now.hpp"
#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/output.hpp"
#include "text/iso8601.hpp"

namespace idmill::app {
namespace {

void write_brief(std::string_view input, const Identity& identity) {
  write(input);
  const std::string_view kind = name_of(identity.kind);
  char* const start = reserve_output(kind.size() + detail::max_iso8601_size + 3).data();
  char* out = start;
  *out++ = '\t';
  out = std::ranges::copy(kind, out).out;
  *out++ = '\t';
  if (identity.time) {
    out = detail::write_iso8601(*identity.time, identity.time_decimals, out);
  }
  *out++ = '\n';
  commit_output(static_cast<std::size_t>(out - start));
}

int run_inspect(const Arguments& arguments) {
  const bool brief = arguments.has("--brief");
  const bool json = arguments.has("--json");
  if (brief) {
    arguments.refuse({"--json"}, "cannot be used with --brief");
  }
  const InspectOptions options{decode_options(arguments),
                               arguments.choice<Layout>("--from-layout").value_or(Layout::rfc)};
  const Timestamp now = time_now();
  IdInput input(arguments);
  std::string_view separator;
  while (const auto text = input.next()) {
    const Result<Identity> identity = identify(*text, now, options);
    if (!identity) {
      input.reject(identity.error());
    } else if (brief) {
      write_brief(*text, *identity);
    } else if (json) {
      write_inspection_json(*text, *inspect(*text, now, options));
    } else {
      write(std::exchange(separator, "\n"));
      write_inspection(*inspect(*text, now, options));
    }
  }
  return input.exit_status();
}

}  // namespace

Command inspect_command() {
  return {"inspect",
          "Show what an id is, when it was made and what it reveals",
          "Reads UUIDs, ULIDs, TypeIDs, Nano IDs and integers, and says when a reading is only "
          "likely. It points out an id that makes sense once a byte layout is undone.",
          {ids_option(),
           {"--json", "", "One JSON object a line"},
           {"--brief", "", "Input, kind and time, separated by tabs"},
           from_option(),
           {"--from-layout", "L", "The layout that the input is in", choices_of<Layout>()},
           lenient_option(),
           encoding_option()},
          {{"idmill inspect 0193a5c2-7e10-7abc-9def-0123456789ab", "Fields, time and other forms"},
           {"idmill inspect --from-layout dotnet 0xE2227F01B079C37C98C4DC0C0C07398F",
            "Bytes from Guid.ToByteArray()"},
           {"idmill inspect --brief < ids.txt", "The kind and time of each line"}},
          run_inspect};
}

}  // namespace idmill::app
