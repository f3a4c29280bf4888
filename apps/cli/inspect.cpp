#include "api/inspect.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "cli/support/inspection_view.hpp"
#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "common/values.hpp"
#include "text/iso8601.hpp"

namespace idmill::app {
namespace {

/// Writes the lines of --brief. Ids in a row often share their kind and time, and then their text.
class BriefWriter {
 public:
  void write_id(std::string_view input, const Identity& identity) {
    if (identity.time != time_ || identity.kind != kind_ || identity.time_decimals != decimals_) {
      describe(identity);
    }
    write(input);
    std::ranges::copy(rest_, reserve_output(rest_.size()).data());
    commit_output(size_);
  }

 private:
  void describe(const Identity& identity) {
    kind_ = identity.kind;
    time_ = identity.time;
    decimals_ = identity.time_decimals;
    char* out = rest_.data();
    *out++ = '\t';
    out = std::ranges::copy(name_of(kind_), out).out;
    *out++ = '\t';
    if (time_) {
      out = detail::write_iso8601(*time_, decimals_, out);
    }
    *out++ = '\n';
    size_ = static_cast<std::size_t>(out - rest_.data());
  }

  Kind kind_ = Kind::unknown;
  std::optional<PreciseTime> time_;
  int decimals_ = 0;
  /// The line after the input. Copying all of it is faster than copying `size_` bytes.
  std::array<char, 16 + detail::max_iso8601_size> rest_{};
  std::size_t size_ = 0;
};

int run_inspect(const Arguments& arguments) {
  const bool brief = arguments.has("--brief");
  const bool json = arguments.has("--json");
  if (brief) {
    arguments.refuse({"--json"}, "cannot be used with --brief");
  }
  const InspectOptions options = read_request(api::read_inspect, arguments);
  const bool brief_as_written = brief && !options.decode.form && options.layout == Layout::rfc;
  const Timestamp now = api::time_now();
  IdInput input(arguments);
  BriefWriter brief_writer;
  std::string_view separator;
  while (const auto text = input.next()) {
    // Most input is canonical UUIDs, and passing one through two Results costs more than reading
    // it.
    Bytes bytes;
    if (brief_as_written && text->size() == Uuid::text_size &&
        detail::parse_uuid(text->data(), bytes)) {
      brief_writer.write_id(*text, identify(Decoded{Uuid(bytes)}, now));
      continue;
    }
    const Result<Identity> identity = identify(*text, now, options);
    if (!identity) {
      input.reject(identity.error());
    } else if (brief) {
      brief_writer.write_id(*text, *identity);
    } else if (json) {
      write_json(api::inspection_json(*text, *inspect(*text, now, options)));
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
           json_lines_option(),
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
