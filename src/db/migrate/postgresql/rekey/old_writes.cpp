#include "db/migrate/postgresql/rekey/old_writes.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// The names of one migration's clocks differ only in their last twelve characters.
TableName clock_sequence(const TableName& first, const WriteClock& clock) {
  return own_object(first,
                    "_wrote_" + digest(quote(clock.table) + std::string(name_of(clock.kind))));
}

struct ClockValues {
  std::int64_t now = 0;
  /// A clock has no value if this role, or the functions of `owner`, may not use it.
  std::map<TableName, std::optional<std::int64_t>> values;
};

ClockValues clock_values(Session& session, const TableName& first, const std::string& owner) {
  const TableName like = clock_sequence(first, {});
  ClockValues found;
  for (const Row& row : session.read("clocks", {like.schema, like.name})) {
    found.now = row[0].integer();
    if (!row[1].is_null()) {
      const bool usable = !row[2].is_null() && row[3].text() == owner;
      found.values[{like.schema, row[1].text()}] =
          usable ? std::optional(row[2].integer()) : std::nullopt;
    }
  }
  return found;
}

Bindings clock_bindings(const Migration& migration, const TableName& table,
                        std::string_view writer) {
  const TableName& first = migration.chosen.at(0);
  const TableName integers = clock_sequence(first, {table, WriteKind::integers});
  return {{"integers_clock", literal(integers)},
          {"keyless_clock", literal(clock_sequence(first, {table, WriteKind::keyless}))},
          {"noted", literal("idmill.noted_" + digest(quote(integers) + std::string(writer)))}};
}

/// A regular expression for the name in a statement's text, quoted or not.
std::string name_pattern(const std::string& name) {
  constexpr std::string_view special = R"(\^$.|?*+()[]{})";
  std::string pattern = R"((?<![\w$]))";
  for (const char c : name) {
    pattern.append(special.find(c) == std::string_view::npos ? "" : "\\");
    pattern.append(c == '"' ? 2 : 1, c);
  }
  return pattern + R"((?![\w$]))";
}

/// With kept names, any insert that goes past the views is the old build's. Otherwise it must list
/// or return the integer.
std::string old_insert_pattern(const Migration& migration, const Parent& parent) {
  const std::string insert =
      R"(\m(into|copy)\s+([^\s(]+\.)?"?)" + name_pattern(parent.table.name) + "\"?";
  const std::string in_list = R"(\s*\([^)]*)";
  // Not in the RETURNING of a later INSERT in the same WITH, nor as the name that the twin is
  // given.
  const std::string in_returning = R"(((?!\minto\M)[^;])*\mreturning\M[^;)]*(?<!\mas\s"?))";
  return migration.keeps_names()
             ? insert
             : insert + "(" + in_list + "|" + in_returning + ")" + name_pattern(parent.key);
}

bool has_own_triggers(const Draft& draft, const TableName& name, const Strings& triggers) {
  const Table* table = draft.catalog.schema.find(name);
  return table != nullptr && std::ranges::any_of(table->triggers, [&](const schema::Trigger& one) {
           return contains(triggers, one.name);
         });
}

}  // namespace

Bindings write_notes(const Draft& draft, const Parent& parent) {
  const Migration& migration = draft.migration;
  const Column* key = draft.catalog.schema.find(parent.table, parent.key);
  const bool never_numbered =
      key != nullptr && key->default_value.empty() && key->identity == schema::Identity::none;
  Bindings bindings{{"key", quote(parent.key)},
                    {"key_name", literal(parent.key)},
                    {"never_numbered", sql_boolean(never_numbered)},
                    {"view", literal(next_view(parent.table))},
                    {"twin_pattern", literal(name_pattern(parent.id))},
                    {"by_old_build", literal(old_insert_pattern(migration, parent))}};
  bindings["is_through_view"] =
      migration.keeps_names() ? statement("uses_view", bindings) : "false";
  bindings["may_be_either"] =
      migration.keeps_names() ? "true" : statement("names_no_twin", bindings);
  const std::string note =
      statement("note_new_parent", bindings + clock_bindings(migration, parent.table, "key"));
  return {{"note_insert", note},
          {"note_adopted", parent.adopted ? note : "NULL"},
          {"note_update", statement("note_integers", clock_bindings(migration, parent.table, "") +
                                                         Bindings{{"counts", "true"}})}};
}

Bindings write_notes(const Draft& draft, const Link& link) {
  const auto note_if = [&](const std::string& counts) {
    return statement("note_integers", clock_bindings(draft.migration, link.table, "") +
                                          Bindings{{"counts", counts}});
  };
  // A trigger of the user's that copies a key goes on working only if the names are kept.
  std::string counts = draft.migration.keeps_names() ? statement("is_direct") : "true";
  if (!link.default_value.empty()) {
    counts += " AND NEW." + quote(link.column) + " <> " + link.default_value;
  }
  return {{"note_insert", note_if(counts)}, {"note_update", note_if(statement("is_direct"))}};
}

Strings create_clocks(const Draft& draft, bool late_only) {
  const TableName& first = draft.migration.chosen.at(0);
  ClockValues found = clock_values(draft.session, first, draft.owner);
  std::map<TableName, Strings> triggers = needed_triggers(draft.migration);
  Strings statements;
  for (const WriteClock& clock : write_clocks(draft.migration)) {
    const TableName sequence = clock_sequence(first, clock);
    const bool late = has_own_triggers(draft, clock.table, triggers[clock.table]);
    if (late ? found.values[sequence].has_value() : late_only) {
      continue;
    }
    const std::string purpose = "When idmill db migrate last saw a write of " + shown(clock.table) +
                                " (" + std::string(name_of(clock.kind)) + "). Do not edit.";
    statements.push_back(statement(
        "create_clock", draft.private_table(sequence) +
                            Bindings{{"sequence", literal(sequence)},
                                     {"purpose", literal(purpose)},
                                     {"start", late ? fill("-{this_second}::bigint", {}) : "0"}}));
  }
  return statements;
}

// Those of a table that has left the migration are still there, and `plan` finds none.
Strings drop_clocks(const Draft& draft) {
  const TableName& first = draft.migration.chosen.at(0);
  ClockValues found = clock_values(draft.session, first, draft.owner);
  for (const WriteClock& clock : write_clocks(draft.migration)) {
    found.values[clock_sequence(first, clock)].reset();
  }
  return each(found.values,
              [](const auto& entry) { return "DROP SEQUENCE IF EXISTS " + quote(entry.first); });
}

void RekeyMover::record_old_writes() {
  Strings statements = create_clocks(draft_, true);
  if (statements.empty()) {
    return;
  }
  for (const Parent& parent : draft_.migration.rekey().parents) {
    append(statements, trigger_functions(draft_, parent));
  }
  draft_.change("start to record writes by integers alone", {}, statements);
}

OldWritesReader RekeyMover::old_writes() {
  return [&session = draft_.session, first = draft_.migration.chosen.at(0), owner = draft_.owner,
          clocks = write_clocks(draft_.migration)] {
    ClockValues found = clock_values(session, first, owner);
    return read_clocks(clocks, found.now, [&](const WriteClock& clock) {
      return found.values[clock_sequence(first, clock)];
    });
  };
}

}  // namespace idmill::db::migrate::postgresql
