#include "db/migrate/mysql/guards.hpp"

#include <algorithm>

#include "db/migrate/model/names.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/trigger_text.hpp"

namespace idmill::db::migrate::mysql {
namespace {

constexpr std::string_view guard_start = "IF @idmill_backfill IS NULL THEN\n";
constexpr std::string_view guard_end = "\n; END IF";
constexpr std::string_view stand_in_prefix = "idmill_stand_in_";

/// A trigger of the user's, as they wrote it.
struct Original : TriggerText {
  Object object;
  bool guarded = false;
};

Object stand_in_of(const Object& trigger) {
  return {trigger.table, Sort::trigger, std::string(stand_in_prefix) + digest(trigger.name)};
}

std::string from_hex(const std::string& digits) {
  std::string text;
  for (std::size_t i = 0; i + 1 < digits.size(); i += 2) {
    text += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
  }
  return text;
}

/// Reads a trigger of the user's, or recovers one from its stand-in.
Original read_original(Session& session, const schema::Trigger& trigger) {
  const TableName table = trigger.table->table_name();
  const std::optional<TriggerText> text = read_trigger(session, trigger);
  if (!text) {
    refuse(Code::triggers_would_fire, "the trigger " + shown(trigger.name) +
                                          " cannot be made again exactly as it is: drop it "
                                          "for the backfill, or make it anew in a utf8mb4 session");
  }
  Original original{*text, {table, Sort::trigger, trigger.name}};
  std::string& body = original.body;
  if (trigger.name.starts_with(stand_in_prefix)) {
    const std::size_t name = body.find("TRIGGER_NAME = X'");
    const std::size_t digits = body.find('\'', name) + 1;
    original.object.name = from_hex(body.substr(digits, body.find('\'', digits) - digits));
    original.head = original.head_for(original.object.name, table.name);
    body.replace(0, body.find("THEN\n", digits) + std::string_view("THEN\n").size(), guard_start);
  }
  original.guarded = body.starts_with(guard_start) && body.ends_with(guard_end);
  if (original.guarded) {
    body = body.substr(guard_start.size(), body.size() - guard_start.size() - guard_end.size());
  }
  return original;
}

std::vector<const schema::Trigger*> fired_by_backfill(const Catalog& catalog,
                                                      const Migration& migration) {
  std::vector<const schema::Trigger*> fired;
  for (const TableName& name : migration.tables()) {
    if (const Table* table = catalog.schema.find(name)) {
      for (const schema::Trigger& trigger : table->triggers) {
        const bool stands_in = trigger.name.starts_with(stand_in_prefix);
        if (trigger.on_update && (stands_in || !is_own(trigger.name))) {
          fired.push_back(&trigger);
        }
      }
    }
  }
  return fired;
}

bool is_guarded(const schema::Trigger* trigger) {
  return trigger->definition.find("@idmill_backfill") != std::string::npos;
}

/// If both a trigger and its stand-in are there, the trigger comes first, and counts.
std::vector<Original> read_originals(Draft& draft, bool only_guarded) {
  std::vector<Original> originals;
  for (const schema::Trigger* trigger : fired_by_backfill(draft.catalog, draft.migration)) {
    if (!only_guarded || is_guarded(trigger)) {
      const Original original = read_original(draft.session, *trigger);
      if (std::ranges::count(originals, original.object, &Original::object) == 0) {
        originals.push_back(original);
      }
    }
  }
  return originals;
}

/// On MySQL a stand-in reads the catalog in its transaction's snapshot, which may be older than the
/// last change. So no update may run between the actions from `first` on.
void merge_under_lock(Draft& draft, std::size_t first, const std::string& purpose,
                      const TableName& table) {
  const std::string done = draft.plan.actions.back().done;
  Strings statements = draft.take_statements(first);
  // The last statement is not in the trigger's character set.
  statements.insert(statements.end() - 1, statement("session_settings"));
  statements.insert(statements.begin(), "LOCK TABLES " + quote(table) + " WRITE");
  statements.emplace_back("UNLOCK TABLES");
  draft.add(purpose, Change{.locks = {{table}}, .statements = statements, .transactional = false},
            done);
}

/// No statement replaces a trigger on both servers. A stand-in takes its place in the order, and
/// runs only while it is missing, so each update fires it exactly once, after a kill too.
void remake(Draft& draft, const Original& trigger, bool guarded) {
  const Object& object = trigger.object;
  const Object stand_in = stand_in_of(object);
  const std::string title = "the trigger " + shown(object.name);
  if (!draft.has(stand_in)) {
    const std::string missing = trigger_lookup(draft.session, object.table, object.name);
    draft.change("add a stand-in for " + title, object.table,
                 {trigger.settings, trigger.head_for(stand_in.name, object.table.name) +
                                        " FOLLOWS " + quote(object.name) +
                                        " IF @idmill_backfill IS NULL AND NOT EXISTS (" + missing +
                                        ") THEN\n" + trigger.body + std::string(guard_end)},
                 {stand_in});
  }
  const std::size_t first = draft.plan.actions.size();
  if (draft.has(object)) {
    draft.change("drop " + title, object.table,
                 {"DROP TRIGGER " + quote({object.table.schema, object.name})}, {}, {object});
  }
  const std::string body =
      guarded ? std::string(guard_start) + trigger.body + std::string(guard_end) : trigger.body;
  const std::string purpose = (guarded ? "guard " : "restore ") + title;
  draft.change(purpose, object.table, {trigger.settings, trigger.preceding(stand_in.name, body)},
               {object});
  draft.change("drop the stand-in for " + title, object.table,
               {"DROP TRIGGER " + quote({object.table.schema, stand_in.name})}, {}, {stand_in});
  if (!draft.session.is_mariadb()) {
    merge_under_lock(draft, first, purpose, object.table);
  }
}

}  // namespace

Strings update_triggers(const Catalog& catalog, const Migration& migration) {
  return each(fired_by_backfill(catalog, migration), [](const schema::Trigger* trigger) {
    return shown(trigger->name) + " on " + shown(trigger->table->table_name());
  });
}

void with_guards(Draft& draft, const std::function<void()>& work) {
  const std::vector<Original> originals = read_originals(draft, false);
  for (const Original& trigger : originals) {
    if (!trigger.guarded || draft.has(stand_in_of(trigger.object))) {
      remake(draft, trigger, true);
    }
  }
  work();
  for (const Original& trigger : originals) {
    remake(draft, trigger, false);
  }
}

void restore_triggers(Draft& draft) {
  for (const Original& trigger : read_originals(draft, true)) {
    remake(draft, trigger, false);
  }
}

bool has_guards(const Catalog& catalog, const Migration& migration) {
  return std::ranges::any_of(fired_by_backfill(catalog, migration), is_guarded);
}

}  // namespace idmill::db::migrate::mysql
