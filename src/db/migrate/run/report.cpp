#include "db/migrate/run/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <variant>

#include "db/migrate/steps/facts.hpp"
#include "db/migrate/steps/quiet.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

using Document = nlohmann::ordered_json;

constexpr std::size_t most_summary_lines = 200;

std::string printed(const Document& document) {
  return document.dump(2, ' ', false, Document::error_handler_t::replace);
}

struct ChangedColumn {
  TableName table;
  std::string column;
  std::string twin;
  std::string final_name;
  std::string remark;
  /// "twin", or for a column that has none, "rewrite" or "copy".
  std::string route = "twin";
};

std::string remark_on(const Link& link) {
  if (link.type_column.empty()) {
    return link.timing == Timing::never ? "no foreign key" : "";
  }
  return "where " + shown(link.type_column) + " is " + link.type_value +
         (link.keeps_integer ? "; the integer stays, for the other types" : "");
}

std::vector<ChangedColumn> changed_columns(const Migration& migration) {
  std::vector<ChangedColumn> changes;
  if (!migration.is_rekey()) {
    const char* usual_route = is_by_copy(migration) ? "copy" : "twin";
    for (const Conversion& each : migration.retype().conversions) {
      changes.push_back({each.table, each.column, each.twin, each.column,
                         each.type + " becomes " + std::string(name_of(migration.kind)),
                         each.in_place ? "rewrite" : usual_route});
    }
    return changes;
  }
  for (const Parent& parent : migration.rekey().parents) {
    changes.push_back({parent.table, parent.key, parent.id,
                       migration.keeps_names() ? parent.key : parent.id, ""});
    for (const Link& link : parent.links) {
      const bool renamed = migration.keeps_names() && !link.keeps_integer;
      changes.push_back(
          {link.table, link.column, link.twin, renamed ? link.column : link.twin, remark_on(link)});
    }
  }
  return changes;
}

Section columns_section(const Migration& migration) {
  return {"Columns", each(changed_columns(migration), [](const ChangedColumn& change) {
            if (change.route != "twin") {
              return shown(change.table, change.column) + " (" + change.remark +
                     (change.route == "copy" ? ", by copy)" : ", in place)");
            }
            return shown(change.table, change.column) + " → " + shown(change.twin) +
                   (change.final_name == change.twin ? "" : " → " + shown(change.final_name)) +
                   (change.remark.empty() ? "" : " (" + change.remark + ")");
          })};
}

Section passed_over_section(const Selection& selection) {
  return {"Passed over", each(selection.passed_over, [](const PassedOver& passed) {
            return shown(passed.table) + ": " + passed.reason;
          })};
}

Strings table_list(const TableNames& tables) {
  return each(tables, [](const TableName& table) { return shown(table); });
}

Document state_document(const Selection& selection) {
  const Migration& migration = selection.migration;
  Document document{
      {"stage", name_of(migration.stage)},
      {"kind", migration.chosen.empty() ? Document() : Document(name_of(migration.kind))},
      {"keep_names", !migration.chosen.empty() && migration.keeps_names()},
      {"tables", table_list(migration.chosen)},
      {"columns", Document::array()},
      {"views", table_list(migration.postgresql.published)},
      {"passed_over", Document::array()},
      {"next", what_next(migration)}};
  for (const ChangedColumn& change : changed_columns(migration)) {
    document["columns"].push_back(
        {{"table", shown(change.table)},
         {"column", change.column},
         {"route", change.route},
         {"twin", change.route == "twin" ? Document(change.twin) : Document()},
         {"final_name", change.final_name}});
  }
  for (const PassedOver& passed : selection.passed_over) {
    document["passed_over"].push_back({{"table", shown(passed.table)}, {"reason", passed.reason}});
  }
  return document;
}

Document writes_document(const std::vector<OldWrites>& tables) {
  const auto time = [](const std::optional<std::int64_t>& second) {
    return second ? Document(second_in_utc(*second)) : Document();
  };
  Document list = Document::array();
  for (const OldWrites& writes : tables) {
    const Document age = writes.integers ? Document(writes.now - *writes.integers) : Document();
    list.push_back({{"table", shown(writes.table)},
                    {"recorded", writes.recorded},
                    {"last_at", time(writes.integers)},
                    {"seconds_ago", age},
                    {"recorded_since", time(writes.began)},
                    {"last_keyless_at", time(writes.keyless)}});
  }
  return list;
}

/// Empty unless the action locks a table.
Locks locks_of(const Action& action) {
  if (const auto* later = std::get_if<Later>(&action.work); later && !later->table.name.empty()) {
    return {{later->table}};
  }
  const auto* change = std::get_if<Change>(&action.work);
  return change && !change->locks.tables.empty() ? change->locks : Locks{{}, Blocks::nobody, {}};
}

bool is_transactional(const Action& action) {
  const auto* change = std::get_if<Change>(&action.work);
  return change ? change->transactional : std::holds_alternative<Fill>(action.work);
}

Document action_document(const Action& action) {
  const Locks locks = locks_of(action);
  return {{"purpose", action.purpose},
          {"sql", sql_of(action)},
          {"locks", table_list(locks.tables)},
          {"blocks", name_of(locks.blocks)},
          {"transactional", is_transactional(action)},
          {"done_when", action.done.empty() ? Document() : Document(action.done)}};
}

/// A name with a line feed in it must not end the comment.
std::string sql_comment(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return "-- " + text;
}

std::string script_of(const Action& action) {
  const Locks locks = locks_of(action);
  Strings lines{sql_comment(action.purpose)};
  if (!locks.tables.empty()) {
    lines.push_back(sql_comment("blocks " + std::string(name_of(locks.blocks)) + " on " +
                                join(table_list(locks.tables), ", ")));
  }
  const Strings statements = sql_of(action);
  if (!statements.empty()) {
    const std::string sql = join(statements, ";\n") + ";";
    lines.push_back(is_transactional(action) ? "BEGIN;\n" + sql + "\nCOMMIT;" : sql);
  }
  return join(lines, "\n");
}

/// An estimate, from the statements that run under the lock.
std::string longest_lock(const Plan& plan, const Risks& risks) {
  double seconds = 0;
  for (const Action& action : plan.actions) {
    const auto* change = std::get_if<Change>(&action.work);
    if (change && !change->locks.tables.empty()) {
      const auto count = static_cast<double>(change->statements.size() + change->inner_statements);
      seconds = std::max(seconds, (count * risks.time_of_statement + change->rewriting).count());
    }
  }
  return seconds <= 0
             ? ""
             : " Once it has its locks, the longest should hold them for " +
                   (seconds < 0.1 ? "under 0.1" : fmt::format("about {:.1f}", seconds)) + " s.";
}

void add_step(Planner& planner, Step step, Migration& migration, const Options& options,
              std::vector<Section>& sections, Document& document) {
  const Risks risks = planner.risks(step, migration);
  const Plan plan = plan_step(planner, step, migration);
  const std::string name(name_of(step));
  const auto blocking = std::ranges::count_if(
      plan.actions, [](const Action& action) { return locks_of(action).blocks != Blocks::nobody; });
  sections.push_back(
      {"Step: " + name,
       {count_of(std::ssize(plan.actions), "action") + ", " + std::to_string(blocking) +
            " with a lock that holds others up." + longest_lock(plan, risks),
        "Can break: " + risks.breaks, "Locks: " + risks.locks}});
  if (options.sql) {
    sections.push_back({"SQL of " + name, each(plan.actions, script_of), true});
  }
  Document actions = Document::array();
  std::ranges::transform(plan.actions, std::back_inserter(actions), action_document);
  document["steps"].push_back(
      {{"step", name}, {"can_break", risks.breaks}, {"locks", risks.locks}, {"actions", actions}});
}

/// Cuts the longest lists until all fit. The last `urgent` of them get three times the room.
void shorten(std::vector<Section>& lists, std::size_t urgent, std::size_t lines) {
  const auto room = [&](std::size_t index, std::size_t share) {
    return std::min(lists[index].paragraphs.size(),
                    index + urgent >= lists.size() ? 3 * share : share);
  };
  std::size_t share = lines;
  for (; share > 2; --share) {
    std::size_t used = 0;
    for (std::size_t index = 0; index < lists.size(); ++index) {
      used += room(index, share) + 2;
    }
    if (used <= lines) {
      break;
    }
  }
  for (std::size_t index = 0; index < lists.size(); ++index) {
    Strings& list = lists[index].paragraphs;
    if (const std::size_t kept = room(index, share); kept < list.size()) {
      list[kept - 1] = "… and " + std::to_string(list.size() - kept + 1) + " more: see --sql";
      list.resize(kept);
    }
  }
}

std::vector<Section> without_empty(std::vector<Section> sections) {
  std::erase_if(sections, [](const Section& section) { return section.paragraphs.empty(); });
  return sections;
}

}  // namespace

Report plan_report(Planner& planner, Selection& selection, const Options& options) {
  if (selection.migration.stage >= Stage::contracted) {
    return status_report(planner, selection);
  }
  if (!survey(planner, selection, Step::plan, options)) {
    return step_report(selection, {"There is nothing to migrate."});
  }
  Migration migration = selection.migration;
  const Findings findings = findings_of(planner, migration);
  Document document = state_document(selection);
  for (const Section& section : findings.inventory) {
    document["involved"][section.title] = section.paragraphs;
  }
  document.update({{"likely_links", findings.likely_links},
                   {"obstacles", findings.obstacles},
                   {"warnings", findings.warnings}});

  std::vector<Section> steps;
  Migration before_contract = migration;
  for (const Step step : steps_ahead(migration)) {
    if (step == Step::contract) {
      before_contract = migration;
    }
    add_step(planner, step, migration, options, steps, document);
  }
  add_step(planner, Step::rollback, before_contract, options, steps, document);
  const bool fresh = selection.migration.stage == Stage::absent;
  steps.push_back({.paragraphs = {"Nothing was changed. " +
                                  std::string(options.sql ? "" : "--sql shows every statement. ") +
                                  (fresh ? "Run `expand`." : what_next(selection.migration))}});

  std::vector<Section> lists = findings.inventory;
  lists.insert(lists.begin() + (lists.empty() ? 0 : 1), columns_section(selection.migration));
  lists = without_empty(lists);
  const std::vector<Section> urgent =
      without_empty({passed_over_section(selection),
                     {"Likely links without a foreign key", findings.likely_links},
                     {"Obstacles", findings.obstacles},
                     {"Warnings", findings.warnings}});
  append(lists, urgent);
  if (!options.sql) {
    constexpr std::size_t lines_per_step = 5;
    shorten(lists, urgent.size(), most_summary_lines - lines_per_step * steps.size());
  }
  append(lists, steps);
  return {lists, printed(document)};
}

Report status_report(Planner& planner, const Selection& selection) {
  const Migration& migration = selection.migration;
  Strings facts{"The migration of " + shown(selection.tables()) + " is " +
                std::string(name_of(migration.stage)) + "."};
  Document document = state_document(selection);
  const Strings more = migration.stage == Stage::absent
                           ? finished_without_record(planner.whole_schema(), selection.named)
                           : planner.facts(migration);
  const Strings drift = drift_of(planner, migration);
  const std::vector<OldWrites> writes = old_writes_of(planner, migration);
  document.update({{"facts", more}, {"drift", drift}, {"integer_writes", writes_document(writes)}});
  if (migration.stage == Stage::absent && !more.empty()) {
    document.update({{"stage", "complete"}, {"next", ""}});
    return {{{.paragraphs = more}}, printed(document)};
  }
  append(facts, more);
  Section columns = migration.stage == Stage::contracted ? Section() : columns_section(migration);
  return {
      without_empty({{.paragraphs = facts},
                     columns,
                     {"Writes by integers (readers are not seen)", each(writes, describe_writes)},
                     {"Changed since the last step", drift},
                     {"Next", {what_next(migration)}}}),
      printed(document)};
}

Report step_report(const Selection& selection, const Strings& said) {
  Document document = state_document(selection);
  document["done"] = said;
  return {without_empty({passed_over_section(selection), {.paragraphs = said}}), printed(document)};
}

}  // namespace idmill::db::migrate
