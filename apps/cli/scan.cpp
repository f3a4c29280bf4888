#include "api/scan.hpp"

#include "cli/support/in_text.hpp"
#include "cli/support/scan_view.hpp"
#include "common/command.hpp"
#include "common/input.hpp"
#include "common/json.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

int run_scan(const Arguments& arguments) {
  const ScanOptions options = read_request(api::read_scan, arguments);
  Scanner scanner(api::time_now(), options);
  for_each_block(arguments.text("FILE").value_or("-"), arguments,
                 [&](std::string_view block) { scanner.feed(block); });
  const ScanReport scanned = scanner.finish();
  if (arguments.has("--json")) {
    write_json(api::scan_json(scanned, options.storage));
  } else {
    write_scan(scanned, options.storage);
  }
  return scanned.findings.empty() ? exit_ok : exit_failure;
}

}  // namespace

Command scan_command() {
  return {"scan",
          "Judge an exported column of ids: kinds, layouts, times, duplicates and order",
          "Takes the first id on each line of any text. Exits with 1 when it has a finding.",
          {{"FILE", "", "The file to read; with none, standard input"},
           {"--storage", "STORAGE", "The engine and column type whose order the ids should fit",
            choices_of<Storage>()},
           {"--json", "", "The report as one JSON object"},
           findable_form_option(),
           encoding_option()},
          {{"idmill scan orders.csv", "What the first column of ids holds"},
           {"idmill scan orders.csv --storage sqlserver:uniqueidentifier",
            "Whether SQL Server keeps them in time order"}},
          run_scan};
}

}  // namespace idmill::app
