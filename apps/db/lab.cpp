#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "api/words.hpp"
#include "common/command.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"
#include "db/lab/charts.hpp"
#include "db/lab/html.hpp"
#include "db/lab/run.hpp"
#include "db/support/lab_files.hpp"
#include "db/support/lab_output.hpp"

namespace idmill::app {
namespace {

namespace lab = db::lab;

constexpr std::uint64_t most_lab_rows = 1'000'000'000;
constexpr std::uint64_t most_lab_cache_mebibytes = 65'536;
/// Beyond this a v7's counter fills, and its time runs ahead of the simulated clock.
constexpr double highest_lab_rate = 1e8;

struct LabFile {
  std::string_view option;
  std::string (*content)(const lab::Report&);
};

constexpr std::array<LabFile, 2> lab_files{
    {{"--html", lab::html_report}, {"--svg", lab::page_reads_picture}}};

const std::string& lab_key_names() {
  static const std::string names = [] {
    std::string text;
    for (const lab::Key& key : lab::all_keys()) {
      text.append(text.empty() ? "" : ", ").append(key.name);
    }
    return text;
  }();
  return names;
}

std::vector<const lab::Key*> lab_keys(std::string list) {
  std::erase(list, ' ');
  std::vector<std::string_view> known;
  for (const lab::Key& key : lab::all_keys()) {
    known.push_back(key.name);
  }
  std::vector<const lab::Key*> keys;
  for (const auto word : std::views::split(list, ',')) {
    const std::string name(word.begin(), word.end());
    if (name.empty()) {
      continue;
    }
    const lab::Key* key = lab::find_key(or_usage_error(api::read_word(name, known), "--keys"));
    if (std::ranges::count(keys, key) == 0) {
      keys.push_back(key);
    }
  }
  if (keys.empty()) {
    throw UsageError("--keys needs at least one of " + lab_key_names());
  }
  return keys;
}

lab::Options lab_options(const Arguments& arguments, db::Scheme scheme) {
  lab::Options options{.keys = lab_keys(arguments.text("--keys").value_or(lab_key_names()))};
  if (const auto rows = arguments.text("--rows")) {
    options.rows = parse_count("--rows", *rows, 1, most_lab_rows);
  }
  if (const auto rate = arguments.text("--rate")) {
    options.rate = parse_rate("--rate", *rate);
  }
  if (options.rate > highest_lab_rate) {
    throw UsageError("--rate must be at most 1e8/s");
  }
  if (!lab::arrival_time(options.rows, options.rate)) {
    throw UsageError("--rate is so low that the last row would arrive after the year 10889");
  }
  if (const auto seed = arguments.text("--seed")) {
    options.seed = parse_count("--seed", *seed);
  }
  if (scheme != db::Scheme::postgresql) {
    arguments.refuse({"--logged", "--checkpoint-every"}, "is for PostgreSQL only");
  }
  if (const auto rows = arguments.text("--checkpoint-every")) {
    options.checkpoint_rows = parse_count("--checkpoint-every", *rows, lab::batch_rows);
  }
  options.logged = arguments.has("--logged") || options.checkpoint_rows != 0;
  if (scheme == db::Scheme::mysql || options.logged) {
    arguments.refuse({"--cache"}, "cannot be set: these tables use the whole server's cache");
  }
  if (const auto cache = arguments.text("--cache")) {
    options.cache_bytes =
        parse_count("--cache", *cache, 1, most_lab_cache_mebibytes) * lab::mebibyte;
  }
  return options;
}

/// So that a mistyped path fails before a long run, which leaves an old report as it is.
void check_lab_files(const Arguments& arguments, const std::optional<db::Url>& url) {
  std::optional<std::string> earlier;
  for (const LabFile& file : lab_files) {
    if (const auto path = arguments.text(file.option)) {
      check_lab_file(*path, url);
      if (earlier && is_same_file(*earlier, *path)) {
        throw UsageError("--html and --svg name the same file");
      }
      earlier = path;
    }
  }
}

lab::Report run_with_progress(const std::optional<db::Url>& url, const lab::Options& options) {
  ProgressBar bar;
  return lab::run(url, options,
                  [&](const lab::Key& key, double done) { bar.show(key.name, done); });
}

int run_lab(const Arguments& arguments) {
  std::optional<db::Url> url;
  if (const auto text = arguments.text("URL")) {
    url = db::parse_url(*text);
  }
  const lab::Options options = lab_options(arguments, url ? url->scheme : db::Scheme::sqlite);
  check_lab_files(arguments, url);
  const lab::Report report = run_with_progress(url, options);
  (arguments.has("--json") ? write_lab_json : write_lab_text)(report);
  for (const LabFile& file : lab_files) {
    if (const auto path = arguments.text(file.option)) {
      save_lab_file(*path, file.content(report));
    }
  }
  return exit_ok;
}

}  // namespace

Command lab_command() {
  static const std::string keys_help = "Keys to measure (default all): " + lab_key_names();
  return {
      .name = "lab",
      .summary = "Measure what each kind of key costs an index",
      .details =
          "Inserts the same rows under each key, in a table that it makes and then drops, and "
          "reports what the engine counted. It changes no setting of the server.",
      .options =
          {
              {"URL", "", "The database (default a temporary SQLite file)"},
              {"--rows", "N", "Rows for each key (default 500000)"},
              {"--rate", "N/UNIT", "How fast rows arrive on the simulated clock (default 10/s)"},
              {"--keys", "K,...", keys_help},
              {"--seed", "N", "Seed of the keys' random bits (default 1)"},
              {"--cache", "MIB", "Cache of SQLite or PostgreSQL's temporary tables (default 2)"},
              {"--logged", "", "PostgreSQL: use ordinary tables, and measure their WAL"},
              {"--checkpoint-every", "ROWS",
               "PostgreSQL: as --logged, forcing checkpoints of the whole server"},
              {"--json", "", "Print the report as JSON"},
              {"--html", "FILE", "Also save a self-contained report with charts"},
              {"--svg", "FILE", "Also save the chart of page reads"},
          },
      .examples =
          {
              {"idmill db lab --html report.html", "Compare every key on SQLite"},
              {"idmill db lab postgresql://localhost/scratch --keys bigint,v4,v7 --rows 1e6",
               "Compare three keys on your own server"},
              {"idmill db lab --keys v7,v7-unordered --rate 100000/s",
               "See what order within a millisecond is worth"},
          },
      .run = run_lab,
  };
}

}  // namespace idmill::app
