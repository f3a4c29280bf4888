#include "db/migrate/migrate.hpp"

#include <array>
#include <chrono>
#include <cmath>

#include "common/command.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"
#include "db/migrate/model/refusal.hpp"
#include "db/support/safe_json.hpp"
#include "platform/program/program.hpp"

namespace idmill::app {
namespace {

namespace migrate = db::migrate;

void read_pace(const Arguments& arguments, migrate::Options& options) {
  if (const auto lag = arguments.text("--max-lag")) {
    options.max_lag = parse_duration("--max-lag", *lag);
  } else {
    arguments.refuse({"--replica"}, "needs --max-lag");
  }
  if (const auto size = arguments.text("--batch-size")) {
    options.batch_size =
        static_cast<std::int64_t>(parse_count("--batch-size", *size, 1, 1'000'000));
  }
  if (const auto rate = arguments.text("--max-rate")) {
    options.rows_per_second = parse_rate("--max-rate", *rate);
  }
  if (const auto time = arguments.text("--lock-timeout")) {
    options.lock_timeout = parse_duration("--lock-timeout", *time);
  }
  if (const auto time = arguments.text("--give-up-after")) {
    options.give_up_after = parse_duration("--give-up-after", *time);
  }
  if (const auto time = arguments.text("--quiet-for")) {
    options.quiet_for = or_usage_error(api::read_duration_or_zero(*time), "--quiet-for");
  }
}

migrate::Options migration_options(const Arguments& arguments) {
  migrate::Options options{.tables = arguments.list("--table"),
                           .all = arguments.has("--all"),
                           .schema = arguments.text("--schema"),
                           .column = arguments.text("--column"),
                           .created_at = arguments.text("--created-at"),
                           .time_zone = arguments.text("--time-zone"),
                           .kind = arguments.choice<migrate::Target>("--kind"),
                           .adopt = arguments.has("--adopt"),
                           .keep_names = arguments.has("--keep-names"),
                           .binary = arguments.has("--binary"),
                           .publish = arguments.choice<migrate::Publish>("--publish"),
                           .references = arguments.list("--references"),
                           .unrelated = arguments.list("--unrelated"),
                           .checked = arguments.list("--checked"),
                           .replicas = arguments.list("--replica"),
                           .guard_triggers = arguments.has("--guard-triggers"),
                           .confirmed = arguments.has("--yes"),
                           .reorder_columns = arguments.has("--reorder-columns"),
                           .sql = arguments.has("--sql")};
  if (options.all) {
    arguments.refuse({"--table"}, "cannot be given with --all");
  } else if (options.tables.empty()) {
    throw UsageError("give --table or --all");
  } else {
    arguments.refuse({"--schema"}, "needs --all; with --table, write SCHEMA.TABLE");
  }
  if (options.kind == migrate::Target::bigint || options.kind == migrate::Target::uuid) {
    arguments.refuse({"--created-at", "--time-zone", "--adopt"},
                     "is for --kind v7 and v4, which make new ids");
    if (options.all) {
      arguments.refuse({"--column"}, "needs --table, with --kind bigint or uuid");
    }
  }
  read_pace(arguments, options);
  return options;
}

void print_sql(std::string_view sql) {
  for (std::size_t start = 0; start <= sql.size();) {
    const std::size_t end = std::min(sql.find('\n', start), sql.size());
    write_line(end == start ? "" : "  " + printable(sql.substr(start, end - start)));
    start = end + 1;
  }
}

void print_migration_report(const std::vector<migrate::Section>& sections) {
  for (const migrate::Section& section : sections) {
    if (&section != sections.data()) {
      write_line();
    }
    if (!section.title.empty()) {
      write_line(paint(section.title, Colour::bold));
    }
    for (const std::string& paragraph : section.paragraphs) {
      if (section.verbatim) {
        print_sql(paragraph);
      } else {
        // Unbroken lines can be searched, and a terminal folds them.
        write_line((section.title.empty() ? "" : "  ") + printable(paragraph));
      }
    }
  }
}

std::string rough_time(migrate::Seconds time) {
  const auto seconds = std::llround(std::ceil(time.count()));
  if (seconds < 100) {
    return std::to_string(seconds) + " s";
  }
  const auto minutes = (seconds + 30) / 60;
  return (minutes < 60 ? "" : std::to_string(minutes / 60) + " h ") + std::to_string(minutes % 60) +
         " min";
}

/// A bar on a terminal, and a line now and then in a log.
class MigrationProgress {
 public:
  void show(const migrate::Progress& progress) {
    const std::string left = progress.left ? ", about " + rough_time(*progress.left) + " left" : "";
    bar.show(printable(progress.table) + left, progress.fraction);
    const auto now = std::chrono::steady_clock::now();
    if (progress.left && !on_terminal_ && now >= next_line_) {
      report(progress.table + ": " + std::to_string(std::lround(100 * progress.fraction)) + "%" +
             left);
      next_line_ = now + std::chrono::seconds(10);
    }
  }

  ProgressBar bar;

 private:
  bool on_terminal_ = platform::is_terminal(platform::Stream::error);
  std::chrono::steady_clock::time_point next_line_;
};

std::string script_on_standard_input() {
  if (platform::is_terminal(platform::Stream::input)) {
    throw UsageError("alter reads SQL from standard input: add < change.sql");
  }
  Source source("-", std::nullopt);
  std::string script;
  std::array<char, 4096> block{};
  while (const std::size_t size = source.read(block)) {
    script.append(block.data(), size);
  }
  return script;
}

int run_migrate(const Arguments& arguments) {
  const auto step = arguments.choice<migrate::Step>("STEP").value_or(migrate::Step::status);
  migrate::Options options = migration_options(arguments);
  options.script = step == migrate::Step::alter ? script_on_standard_input() : "";
  MigrationProgress progress;
  const migrate::Listener listener{
      .note =
          [&](std::string_view message) {
            progress.bar.erase();
            report(message);
          },
      .progress = [&](const migrate::Progress& now) { progress.show(now); }};
  try {
    const migrate::Report answer =
        migrate::run(step, arguments.text("URL").value_or(""), options, listener);
    progress.bar.erase();
    if (arguments.has("--json")) {
      write_line(answer.json);
    } else {
      print_migration_report(answer.sections);
    }
  } catch (const migrate::Refusal& refusal) {
    if (arguments.has("--json")) {
      write_line(json_without_passwords(refusal.json()));
      flush_output();
    }
    throw;
  }
  return exit_ok;
}

}  // namespace

Command migrate_command() {
  return {
      .name = "migrate",
      .summary = "Move the keys of live tables to UUIDs or bigint, with a way back",
      .details =
          "Read the plan, then run expand, backfill, verify, switch, contract and cleanup, as the "
          "tables' owner; run takes them in turn, as far as verify or, with --yes, contract. "
          "Stopping after verify keeps the integer key and adds a unique public id. Until "
          "contract, rollback restores the original schema. The state is kept in the database: "
          "after expand a step needs only --table or --all, and any step can be run again. "
          "Meanwhile, on PostgreSQL, alter runs your own DDL from standard input in one "
          "transaction, and publishes the views again.",
      .options =
          {{"STEP", "", "What to do", choices_of<migrate::Step>(), Occurs::required},
           {"URL", "", "The database: postgresql://… or mysql://…", {}, Occurs::required},
           {"--table",
            "TABLE",
            "A table whose key changes, as SQL spells it; may be repeated",
            {},
            Occurs::any_number},
           {"--all", "", "Every table of the schema that can be migrated"},
           {"--schema", "SCHEMA", "The schema of --all (default: the first on the search path)"},
           {"--kind", "KIND",
            "v7 (default); v4, which shows no time; bigint, for a narrow integer; or uuid, for "
            "UUID or ULID text",
            choices_of<migrate::Target>()},
           {"--keep-names", "", "End with the old column names, and publish views until then"},
           {"--binary", "", "On MariaDB, make the new columns BINARY(16), not UUID"},
           {"--publish", "WHAT",
            "all, for an ORM that names its schema; or only what has changed (default: all, but "
            "changed for Django and Rails)",
            choices_of<migrate::Publish>()},
           {"--column", "COLUMN",
            "The UUID column (default: uid); with --kind bigint or uuid, the one column to change, "
            "such as a link"},
           {"--created-at", "COLUMN",
            "The time that each row's v7 carries, where the table has it"},
           {"--time-zone", "ZONE", "The zone of a --created-at that has none, such as UTC"},
           {"--adopt", "", "Use a uuid column that exists, and keep its values"},
           {"--references",
            "TABLE.COLUMN",
            "A link that has no foreign key; add =PARENT to say whose, and =PARENT:TYPE if it is "
            "polymorphic; may be repeated",
            {},
            Occurs::any_number},
           {"--unrelated",
            "TABLE.COLUMN",
            "A column that only looks like a link; may be repeated",
            {},
            Occurs::any_number},
           {"--checked",
            "NAME",
            "A function, routine or trigger that you have checked will work on the new keys; may "
            "be repeated",
            {},
            Occurs::any_number},
           {"--batch-size", "N",
            "Rows in each transaction (default: 2000, and up to 8000 on MySQL)"},
           {"--max-rate", "N/UNIT", "The most rows to write, such as 5000/s (default: no limit)"},
           {"--max-lag", "DURATION", "Pause while a replica is further behind than this"},
           {"--replica",
            "URL",
            "A MySQL or MariaDB replica for --max-lag (default: those that the server lists); may "
            "be repeated",
            {},
            Occurs::any_number},
           {"--lock-timeout", "DURATION",
            "How long each try for a lock may hold up others (default: 200ms)"},
           {"--give-up-after", "DURATION",
            "How long to wait for a lock, a transaction or the server (default: 10min)"},
           {"--guard-triggers", "", "Make your triggers skip the backfill, and restore them after"},
           {"--yes", "", "Confirm contract, which drops the old columns for good"},
           {"--quiet-for", "DURATION",
            "How long no write must have gone by integers alone before contract (default: 10min; "
            "0s turns the check off)"},
           {"--reorder-columns", "",
            "Let contract move columns: no SQL of yours goes by their position"},
           {"--sql", "", "Make plan list everything, with every statement"},
           {"--json", "", "Print JSON, with a code for a refusal"}},
      .examples =
          {{"idmill db migrate plan postgresql:///shop --table orders --created-at created_at",
            "See what would happen, and change nothing"},
           {"idmill db migrate expand postgresql:///shop --table orders --created-at created_at",
            "Add orders.uid and its twins"},
           {"idmill db migrate backfill postgresql:///shop --table orders --max-rate 5000/s",
            "Fill the existing rows, gently"},
           {"idmill db migrate run postgresql:///shop --all --keep-names",
            "Take every table as far as verify, to end with the old names"},
           {"idmill db migrate run postgresql:///shop --table orders --kind bigint",
            "Prepare to widen a key that is running out, and its links"},
           {"idmill db migrate run mysql://app@db/shop --table orders --max-lag 2s",
            "Take a MySQL or MariaDB table as far as verify, and spare its replicas"},
           {"idmill db migrate alter postgresql:///shop --all < change.sql",
            "Change the schema while the published views stand"},
           {"idmill db migrate rollback postgresql:///shop --table orders",
            "Return to the original schema"}},
      .run = run_migrate};
}

}  // namespace idmill::app
