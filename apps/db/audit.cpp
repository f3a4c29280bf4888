#include "idmill/db/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "common/command.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

Json audit_place_json(const db::Place& place) {
  const auto or_null = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
  return {{"schema", or_null(place.schema)},
          {"table", or_null(place.table)},
          {"column", or_null(place.column)}};
}

Json audit_json(const db::AuditReport& report) {
  Json json{{"server", report.server},
            {"tables", report.tables},
            {"columns", report.columns},
            {"findings", Json::array()},
            {"unread", Json::array()}};
  for (const db::AuditFinding& finding : report.findings) {
    Json entry{{"rule", finding.rule}, {"severity", name_of(finding.severity)}};
    entry.update(audit_place_json(finding.place));
    entry["evidence"] = finding.evidence;
    entry["fix"] = finding.fix;
    json["findings"].push_back(std::move(entry));
  }
  for (const db::Unread& unread : report.unread) {
    Json entry = audit_place_json(unread.place);
    entry["reason"] = unread.reason;
    json["unread"].push_back(std::move(entry));
  }
  return json;
}

std::string audit_place_text(const db::Place& place) {
  std::string text;
  for (const std::string& name : {place.schema, place.table, place.column}) {
    text += (text.empty() || name.empty() ? "" : ".") + printable(name);
  }
  return text.empty() ? "the server" : text;
}

void write_audit_finding(const db::AuditFinding& finding) {
  constexpr std::array colours{Colour::cyan, Colour::yellow, Colour::red};
  write_line(fmt::format(
      "{}  {}  {}",
      paint(name_of(finding.severity), colours[static_cast<std::size_t>(finding.severity)]),
      paint(audit_place_text(finding.place), Colour::bold), finding.rule));
  write(wrap(printable(finding.evidence), 2));
  std::istringstream fix(finding.fix);
  for (std::string line; std::getline(fix, line);) {
    line = printable(line);
    write_line("    " + (line.starts_with("--") ? paint(line, Colour::dim) : line));
  }
  write_line();
}

std::string audit_count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string audit_summary(const db::AuditReport& report) {
  std::string counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (const auto count = std::ranges::count(report.findings, severity, &Finding::severity)) {
      counts += (counts.empty() ? "" : ", ") +
                audit_count(static_cast<std::size_t>(count), name_of(severity));
    }
  }
  return fmt::format("{}, {} in {}: {}{}.", printable(report.server),
                     audit_count(report.columns, "key column"), audit_count(report.tables, "table"),
                     counts.empty() ? "no findings" : counts,
                     report.unread.empty() ? "" : fmt::format("; {} unread", report.unread.size()));
}

void write_audit(const db::AuditReport& report) {
  std::ranges::for_each(report.findings, write_audit_finding);
  for (const db::Unread& unread : report.unread) {
    write_line(paint("unread", Colour::magenta) + "  " +
               paint(audit_place_text(unread.place), Colour::bold));
    write_line(wrap(printable(unread.reason), 2));
  }
  write_line(audit_summary(report));
}

db::AuditReport audit_with_progress(const Arguments& arguments) {
  ProgressBar bar;
  db::AuditOptions options{.progress = [&](std::size_t done, std::size_t total) {
    bar.show("tables", static_cast<double>(done) / static_cast<double>(total));
  }};
  if (const auto text = arguments.text("--timeout")) {
    const auto timeout = parse_duration("--timeout", *text);
    if (timeout > std::chrono::days(1)) {
      throw UsageError("--timeout is at most a day");
    }
    options.timeout = std::chrono::ceil<std::chrono::milliseconds>(timeout);
  }
  try {
    return db::audit(arguments.list("URL").front(), options);
  } catch (const Error& error) {
    if (error.code() == Errc::invalid_argument) {
      throw UsageError(error.what());
    }
    throw;
  }
}

int run_audit(const Arguments& arguments) {
  const db::AuditReport report = audit_with_progress(arguments);
  if (arguments.has("--json")) {
    write_json(audit_json(report));
  } else {
    write_audit(report);
  }
  const auto threshold = from_name<Severity>(arguments.text("--fail-on").value_or("error"));
  const bool fails =
      (threshold == Severity::warning && !report.unread.empty()) ||
      (threshold && !report.findings.empty() && report.findings.front().severity >= *threshold);
  return fails ? exit_failure : exit_ok;
}

}  // namespace

Command audit_command() {
  return {
      .name = "audit",
      .summary = "Find what is wrong with a database's keys, and print the SQL that mends it",
      .details =
          "It is safe on production: it only reads, each statement has a time limit, and "
          "large tables are sampled. What it cannot read is listed, and counts as a warning.",
      .options =
          {
              {"URL",
               "",
               "postgresql://…, mysql://…, mariadb://… or sqlite:PATH",
               {},
               Occurs::required},
              {"--json", "", "Print one JSON object"},
              {"--fail-on",
               "SEVERITY",
               "Exit 1 on a finding this severe (default: error)",
               {"warning", "error", "never"}},
              {"--timeout", "DURATION", "The limit for each statement on a table (default: 5s)"},
          },
      .examples =
          {
              {"idmill db audit postgresql://reader@db.example.com/shop", "Audit a database"},
              {"idmill db audit sqlite:app.db --json --fail-on warning", "Guard a schema in CI"},
          },
      .run = run_audit,
  };
}

}  // namespace idmill::app
