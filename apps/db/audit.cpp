#include "idmill/db/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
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
    entry["command"] = finding.command.empty() ? Json() : Json(finding.command);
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

std::string audit_count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

using AuditGroup = std::vector<const db::AuditFinding*>;

/// More repeats than this of one rule and severity read as one finding.
constexpr std::size_t most_repeats_shown = 3;
constexpr std::size_t most_notes_named = 20;

void write_audit_heading(const db::AuditFinding& finding, const std::string& subject) {
  constexpr std::array colours{Colour::cyan, Colour::yellow, Colour::red};
  write_line(fmt::format(
      "{}  {}  {}",
      paint(name_of(finding.severity), colours[static_cast<std::size_t>(finding.severity)]),
      paint(subject, Colour::bold), finding.rule));
}

void write_audit_details(const db::AuditFinding& finding, const std::string& lead = {}) {
  write(wrap(lead + printable(finding.evidence), 2));
  std::istringstream fix(finding.fix);
  for (std::string line; std::getline(fix, line);) {
    line = printable(line);
    write_line("    " + (line.starts_with("--") ? paint(line, Colour::dim) : line));
  }
  if (!finding.command.empty()) {
    write_line("  Or step by step, without blocking writes; add --yes to finish:");
    write_line("    " + printable(finding.command));
  }
}

void write_audit_group(const AuditGroup& group) {
  const db::AuditFinding& first = *group.front();
  const std::size_t named =
      first.severity == Severity::note ? std::min(group.size(), most_notes_named) : group.size();
  write_audit_heading(first,
                      audit_count(group.size(), first.place.column.empty() ? "table" : "column"));
  std::string places;
  for (std::size_t i = 0; i < named; ++i) {
    places += (i == 0 ? "" : ", ") + audit_place_text(group[i]->place);
  }
  write(wrap(
      places + (named < group.size() ? fmt::format(" and {} more", group.size() - named) : ""), 2));
  const auto has_own_fix = [](const db::AuditFinding* each) {
    return !each->fix.starts_with("-- The fix for ");
  };
  const auto found = std::ranges::find_if(group, has_own_fix);
  const db::AuditFinding& example = found == group.end() ? first : **found;
  write_audit_details(example, "For example, " + audit_place_text(example.place) + ": ");
  write_line("  --all shows each of them.\n");
}

void write_audit_findings(const std::vector<db::AuditFinding>& findings, bool all) {
  std::map<std::pair<Severity, std::string>, AuditGroup> groups;
  for (const db::AuditFinding& finding : findings) {
    groups[{finding.severity, finding.rule}].push_back(&finding);
  }
  for (const db::AuditFinding& finding : findings) {
    const AuditGroup& group = groups[{finding.severity, finding.rule}];
    if (all || group.size() <= most_repeats_shown) {
      write_audit_heading(finding, audit_place_text(finding.place));
      write_audit_details(finding);
      write_line();
    } else if (group.front() == &finding) {
      write_audit_group(group);
    }
  }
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

void write_audit(const db::AuditReport& report, const Arguments& arguments) {
  write_audit_findings(report.findings, arguments.has("--all"));
  for (const db::Unread& unread : report.unread) {
    write_line(paint("unread", Colour::magenta) + "  " +
               paint(audit_place_text(unread.place), Colour::bold));
    write_line(wrap(printable(unread.reason), 2));
  }
  write_line(audit_summary(report));
  std::string ignored;
  for (const std::string& pattern : arguments.list("--ignore")) {
    ignored += (ignored.empty() ? "Ignored: " : ", ") + printable(pattern);
  }
  if (!ignored.empty()) {
    write(wrap(ignored));
  }
}

db::AuditReport audit_with_progress(const Arguments& arguments) {
  ProgressBar bar;
  db::AuditOptions options{.progress = [&](std::size_t done, std::size_t total) {
    bar.show("tables", static_cast<double>(done) / static_cast<double>(total));
  }};
  options.ignore = arguments.list("--ignore");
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
    write_audit(report, arguments);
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
              {"--ignore",
               "WHAT",
               "Leave out a RULE, a TABLE or RULE:TABLE; * stands for any text",
               {},
               Occurs::any_number},
              {"--all", "", "Print repeats of a finding one by one, not as a group"},
              {"--timeout", "DURATION", "The limit for each statement on a table (default: 5s)"},
          },
      .examples =
          {
              {"idmill db audit postgresql://reader@db.example.com/shop", "Audit a database"},
              {"idmill db audit sqlite:app.db --json --fail-on warning", "Guard a schema in CI"},
              {"idmill db audit sqlite:app.db --ignore no-primary-key --ignore 'tmp_*'",
               "Leave out what you have accepted"},
          },
      .run = run_audit,
  };
}

}  // namespace idmill::app
