#include "db/migrate/mysql/rekey/old_writes.hpp"

#include <mysqld_error.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "db/migrate/model/names.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/mover.hpp"
#include "db/migrate/mysql/rekey/triggers.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

TableName clock_table(const Migration& migration) {
  const TableName& first = migration.chosen.at(0);
  return own_object(first, "_wrote_" + digest(first.name));
}

/// It leaves out the database, whose dump may be restored under another name.
std::string clock_key(const WriteClock& clock) {
  return digest(clock.table.name + "\n" + std::string(name_of(clock.kind)));
}

std::map<std::string, std::int64_t> stored_clocks(Session& session, const TableName& record) {
  std::map<std::string, std::int64_t> values;
  try {
    for (const Row& row : session.read("clock_values", {{"record", quote(record)}})) {
      values[row[0].text()] = row[1].integer();
    }
  } catch (const DatabaseError& error) {
    if (error.number() != ER_NO_SUCH_TABLE && error.number() != ER_TABLEACCESS_DENIED_ERROR) {
      throw;
    }
  }
  return values;
}

Bindings counted_as(const Draft& draft, const WriteClock& counted) {
  const bool isolated = !draft.session.setting("innodb_snapshot_isolation").empty();
  return {{"record", quote(clock_table(draft.migration).name)},
          {"counter", "@idmill_" + clock_key(counted)},
          {"clock", literal(clock_key({counted.table, WriteKind::integers}))},
          {"unisolated", isolated ? statement("without_snapshot_isolation") + " " : ""},
          {"reconsider", ""}};
}

/// A regular expression for an insert into the parent that returns its integer, and not its UUID.
std::string returning_pattern(const Parent& parent) {
  const auto word = [](const std::string& name) {
    return R"((?<![\w$])\Q)" + name + R"(\E(?![\w$]))";
  };
  return R"((?is)\bINTO\s+([^\s(]+\.)?[`"]?)" + word(parent.table.name) +
         R"(.*\bRETURNING\b(?!.*)" + word(parent.id) + ").*" + word(parent.key);
}

bool has_sync_triggers(const Draft& draft, const TableName& name) {
  const Table* table = draft.catalog.schema.find(name);
  return table != nullptr && std::ranges::any_of(table->triggers, [](const schema::Trigger& one) {
           return has_duty(one.name, Duty::sync);
         });
}

/// The clocks that are missing, of the tables that have triggers or of those that have none.
std::vector<WriteClock> missing_clocks(const Draft& draft, bool with_triggers) {
  const auto stored = stored_clocks(draft.session, clock_table(draft.migration));
  std::vector<WriteClock> clocks = write_clocks(draft.migration);
  std::erase_if(clocks, [&](const WriteClock& clock) {
    return stored.contains(clock_key(clock)) ||
           has_sync_triggers(draft, clock.table) != with_triggers;
  });
  return clocks;
}

void add_clocks(Draft& draft, const std::vector<WriteClock>& clocks, const std::string& start) {
  const Object record{clock_table(draft.migration)};
  const Strings rows = each(clocks, [&](const WriteClock& clock) {
    return "SELECT " + literal(clock_key(clock)) + " AS clock, " + start + " AS written";
  });
  const Bindings bindings{{"record", quote(record.table)},
                          {"clocks", join(rows, " UNION ALL ")},
                          {"clock", literal(clock_key(clocks.at(0)))}};
  const bool exists = !draft.objects.insert(record).second;
  draft.add("start to record writes by integers alone, in " + shown(record.table),
            Change{.statements = {statement(exists ? "add_clocks" : "create_clocks", bindings)},
                   .transactional = false},
            exists ? statement("has_clock", bindings) : presence(record, true));
}

}  // namespace

Bindings note_bindings(const Draft& draft, const TableName& table) {
  return counted_as(draft, {table, WriteKind::integers});
}

// With kept names no new build can run yet, so every insert is the old build's.
std::string new_parent_note(const Draft& draft, const Parent& parent) {
  const WriteClock keyless{parent.table, WriteKind::keyless};
  Bindings bindings = bindings_of(draft.catalog, parent) + counted_as(draft, keyless);
  if (!draft.migration.keeps_names()) {
    bindings["integers_clock"] = bindings.at("clock");
    bindings["keyless_clock"] = literal(clock_key(keyless));
    bindings["returning_pattern"] = literal(returning_pattern(parent));
    bindings["clock"] = fill("IF({is_numbered}, {integers_clock}, {keyless_clock})", bindings);
    bindings["reconsider"] =
        draft.session.is_mariadb() ? "\n" + statement("returns_integer", bindings) : "";
  }
  return statement("note_new_parent", bindings);
}

void create_clocks(Draft& draft) {
  if (const std::vector<WriteClock> clocks = missing_clocks(draft, false); !clocks.empty()) {
    add_clocks(draft, clocks, "0");
  }
}

void drop_clocks(Draft& draft) {
  if (const Object record{clock_table(draft.migration)}; draft.has(record)) {
    draft.change("drop " + shown(record.table), record.table, {"DROP TABLE " + quote(record.table)},
                 {}, {record});
  }
}

// The triggers come first, so that a clock that is there is also kept.
void RekeyMover::record_old_writes() {
  if (const std::vector<WriteClock> clocks = missing_clocks(draft_, true); !clocks.empty()) {
    install_pair_triggers(draft_);
    add_clocks(draft_, clocks, "-UNIX_TIMESTAMP()");
  }
}

OldWritesReader RekeyMover::old_writes() {
  return [&session = draft_.session, record = clock_table(draft_.migration),
          clocks = write_clocks(draft_.migration)] {
    const auto stored = stored_clocks(session, record);
    const std::int64_t now = session.scan("SELECT UNIX_TIMESTAMP()").at(0).at(0).integer();
    return read_clocks(clocks, now, [&](const WriteClock& clock) {
      const auto found = stored.find(clock_key(clock));
      return found == stored.end() ? std::nullopt : std::optional(found->second);
    });
  };
}

}  // namespace idmill::db::migrate::mysql
