#include "idmill/find.hpp"

#include <optional>
#include <system_error>

#include "analysis/plausible.hpp"
#include "cli/support/in_text.hpp"
#include "cli/support/now.hpp"
#include "common/command.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/values.hpp"
#include "idmill/inspect.hpp"

namespace idmill::app {
namespace {

/// Decides which of the ids that were found are printed.
class FindFilter {
 public:
  explicit FindFilter(const Arguments& arguments) : any_hex_(arguments.has("--from")) {
    if (const auto text = arguments.text("--since")) {
      since_ = parse_precise_time("--since", *text);
    }
    if (const auto text = arguments.text("--until")) {
      until_ = parse_precise_time("--until", *text);
    }
    if (since_ && until_ && *since_ > *until_) {
      throw UsageError("--since is later than --until");
    }
  }

  bool accepts(const FoundId& found) const {
    // Most bare hex is a digest or a trace id, unless both its version and its time make sense.
    if (!any_hex_ && found.decoded.form == Form::hex && found.text.size() == 32) {
      const auto time = found.decoded.id.timestamp();
      if (!time || !detail::plausible_times(now_).holds(*time)) {
        return false;
      }
    }
    if (!since_ && !until_) {
      return true;
    }
    const auto time = identify(found.decoded, now_).time;
    return time && *time >= since_.value_or(*time) && (!until_ || *time < *until_);
  }

 private:
  bool any_hex_;
  Timestamp now_ = time_now();
  std::optional<PreciseTime> since_;
  std::optional<PreciseTime> until_;
};

int run_find(const Arguments& arguments) {
  const FindFilter filter(arguments);
  const FindOptions options{.form = arguments.choice<Form>("--from"), .bare_hex = true};
  std::vector<std::string> paths = arguments.list("FILE");
  if (paths.empty()) {
    paths.emplace_back("-");
  }
  int status = exit_ok;
  for (const std::string& path : paths) {
    try {
      for_each_piece(path, arguments, options, [&](const IdFinder::Piece& piece) {
        if (piece.id && filter.accepts(*piece.id)) {
          write_line(piece.id->text);
        }
      });
    } catch (const UnreadableText& error) {
      report(error.what());
      status = exit_failure;
    } catch (const std::system_error& error) {
      const auto is = [&](std::errc code) { return error.code() == code; };
      // A file that cannot be read does not stop the others; a failed write does.
      if (!is(std::errc::no_such_file_or_directory) && !is(std::errc::permission_denied) &&
          !is(std::errc::is_a_directory)) {
        throw;
      }
      report(error.what());
      status = exit_failure;
    }
  }
  return status;
}

}  // namespace

Command find_command() {
  return {
      "find",
      "Print the ids in any text",
      "Finds UUIDs, ULIDs, TypeIDs and hex in logs, CSV, JSON or SQL dumps, and prints each as it "
      "was "
      "written, one a line. An id inside a longer token is passed over. With a time span, ids that "
      "hold no time are left out.",
      {{"FILE", "", "The files to read; with none, standard input", {}, Occurs::any_number},
       {"--since", "TIME", "Only ids made at or after this time"},
       {"--until", "TIME", "Only ids made before this time"},
       findable_form_option(),
       encoding_option()},
      {{"idmill find app.log", "Every id in a log"},
       {"idmill find app.log --since 2024-12-08 --until 2024-12-09", "The ids made on one day"},
       {"idmill find dump.sql | idmill inspect --brief", "Each id's kind and time"}},
      run_find};
}

}  // namespace idmill::app
