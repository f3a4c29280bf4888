#include "db/migrate/migrate.hpp"

#include "common/command.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

namespace migrate = db::migrate;

migrate::Options migration_options(const Arguments& arguments) {
  migrate::Options options{.table = arguments.text("--table").value_or(""),
                           .column = arguments.text("--column"),
                           .created_at = arguments.text("--created-at"),
                           .time_zone = arguments.text("--time-zone"),
                           .kind = arguments.choice<Kind>("--kind"),
                           .adopt = arguments.has("--adopt"),
                           .references = arguments.list("--references"),
                           .guard_triggers = arguments.has("--guard-triggers"),
                           .confirmed = arguments.has("--yes")};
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
    options.patience = parse_duration("--give-up-after", *time);
  }
  return options;
}

void print_sql(std::string_view sql) {
  for (std::size_t start = 0; start <= sql.size();) {
    const std::size_t end = std::min(sql.find('\n', start), sql.size());
    write_line(end == start ? "" : "  " + printable(sql.substr(start, end - start)));
    start = end + 1;
  }
}

void print_migration_report(const migrate::Report& sections) {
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

int run_migrate(const Arguments& arguments) {
  const migrate::Options options = migration_options(arguments);
  ProgressBar bar;
  const migrate::Listener listener{
      .note =
          [&](std::string_view message) {
            bar.erase();
            report(message);
          },
      .progress = [&](std::string_view label,
                      double fraction) { bar.show(printable(label), fraction); }};
  const migrate::Report sections =
      migrate::run(arguments.choice<migrate::Step>("STEP").value_or(migrate::Step::status),
                   arguments.text("URL").value_or(""), options, listener);
  bar.erase();
  print_migration_report(sections);
  return exit_ok;
}

}  // namespace

Command migrate_command() {
  return {
      .name = "migrate",
      .summary = "Move a live PostgreSQL table from integer keys to UUIDs, with a way back",
      .details =
          "Read the plan, then run expand, backfill, verify, switch and contract, as the table's "
          "owner. Stopping after verify keeps the integer key and adds a unique public id. Until "
          "contract, rollback restores the original schema. The state is kept in the database: "
          "after expand a step needs only --table, and any step can be run again.",
      .options =
          {{"STEP", "", "What to do", choices_of<migrate::Step>(), Occurs::required},
           {"URL", "", "The database: postgresql://…", {}, Occurs::required},
           {"--table",
            "TABLE",
            "The table whose key moves, as SQL spells it",
            {},
            Occurs::required},
           {"--column", "NEW", "The UUID column (default: uid)"},
           {"--created-at", "COLUMN", "The time that each row's v7 carries (default: the present)"},
           {"--kind", "KIND", "v7 (default), or v4 for ids that show no time", {"v7", "v4"}},
           {"--time-zone", "ZONE", "The zone of a --created-at that has none, such as UTC"},
           {"--adopt", "", "Use a uuid column that exists, and keep its values"},
           {"--references",
            "TABLE.COLUMN",
            "A link that has no foreign key; may be repeated",
            {},
            Occurs::any_number},
           {"--batch-size", "N", "Rows in each transaction (default: 2000)"},
           {"--max-rate", "N/UNIT", "The most rows to write, such as 5000/s (default: no limit)"},
           {"--lock-timeout", "DURATION",
            "How long each try for a lock may hold up others (default: 200ms)"},
           {"--give-up-after", "DURATION",
            "How long to wait for a lock, a transaction or the server (default: 10min)"},
           {"--guard-triggers", "", "Make your triggers skip the backfill, and restore them after"},
           {"--yes", "", "Confirm contract, which drops the integers for good"}},
      .examples =
          {{"idmill db migrate plan postgresql:///shop --table orders --created-at created_at",
            "See what would happen, and change nothing"},
           {"idmill db migrate expand postgresql:///shop --table orders --created-at created_at",
            "Add orders.uid and its twins"},
           {"idmill db migrate backfill postgresql:///shop --table orders --max-rate 5000/s",
            "Fill the existing rows, gently"},
           {"idmill db migrate rollback postgresql:///shop --table orders",
            "Return to the original schema"}},
      .run = run_migrate};
}

}  // namespace idmill::app
