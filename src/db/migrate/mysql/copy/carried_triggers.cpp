#include "db/migrate/mysql/copy/carried_triggers.hpp"

#include <algorithm>

#include "db/migrate/model/names.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/trigger_text.hpp"

namespace idmill::db::migrate::mysql::copying {
namespace {

std::string carried_name(const std::string& name) { return part_name("trigger", digest(name)); }
std::string relief_name(const std::string& name) { return part_name("relief", digest(name)); }

bool goes_by_side(const Site& site, const schema::Trigger& trigger) {
  return trigger.definition.find(site.view.name) != std::string::npos;
}

const schema::Trigger* trigger_named(const Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.triggers, name, &schema::Trigger::name);
  return found == table.triggers.end() ? nullptr : &*found;
}

/// The statements that change one trigger. They run under a lock, so no write sees them half done.
class TriggerChange {
 public:
  TriggerChange(Session& session, const TableName& table, const std::string& name,
                const TriggerText& text)
      : session_(session), table_(table), name_(name), text_(text) {}

  std::string only_if(const std::string& condition) const {
    return "IF " + condition + " THEN\n" + text_.body + "\n; END IF";
  }

  void create(const std::string& sql) {
    append(statements, {text_.settings, sql, statement("session_settings")});
  }

  void drop(const std::string& name) {
    statements.push_back("DROP TRIGGER " + quote({table_.schema, name}));
  }

  /// No statement replaces a trigger on both servers. The relief keeps its place in the order, and
  /// acts only while it is missing, so that each write fires it once after a kill too.
  void relieve(const std::string& present) {
    create(text_.head_for(relief_name(name_), table_.name) + " FOLLOWS " + quote(present) + " " +
           only_if("NOT EXISTS (" + trigger_lookup(session_, table_, name_) + ") AND NOT EXISTS (" +
                   trigger_lookup(session_, table_, carried_name(name_)) + ")"));
  }

  void resume_with(const std::string& body) { create(text_.preceding(relief_name(name_), body)); }

  Strings statements;

 private:
  Session& session_;
  const TableName& table_;
  const std::string& name_;
  const TriggerText& text_;
};

/// Starts from any state that a kill can leave, on either side of the swap.
void unshare(Draft& draft, const Site& site, const Table& table, const std::string& name,
             const TriggerText& text) {
  const TableName live = table.table_name();
  TriggerChange change(draft.session, live, name, text);
  TableNames locked{live};
  if (const Table* other = draft.catalog.copies.find(shadow_of(live))) {
    locked.push_back(shadow_of(live));
    for (const std::string& candidate : {name, carried_name(name)}) {
      if (trigger_named(*other, candidate)) {
        change.drop(candidate);
      }
    }
  }
  const schema::Trigger* own = trigger_named(table, name);
  const bool is_restored = own != nullptr && !goes_by_side(site, *own);
  const schema::Trigger* guarded =
      own != nullptr && !is_restored ? own : trigger_named(table, carried_name(name));
  const bool is_relieved = trigger_named(table, relief_name(name)) != nullptr;
  if (guarded) {
    if (!is_relieved) {
      change.relieve(guarded->name);
    }
    change.drop(guarded->name);
  }
  if (guarded != nullptr || is_relieved) {
    if (!is_restored) {
      change.resume_with(text.body);
    }
    change.drop(relief_name(name));
  }
  if (!change.statements.empty()) {
    site.locked(draft, "restore the trigger " + shown(name), locked, change.statements);
  }
}

}  // namespace

void share_triggers(Draft& draft, const Site& site, const TableName& table) {
  const TableName shadow = shadow_of(table);
  const std::string side = "(SELECT side FROM " + quote(site.view.name) + ") = ";
  for (const schema::Trigger& trigger : draft.catalog.table(table).triggers) {
    const auto text =
        is_of_copy(trigger.name) ? std::nullopt : read_trigger(draft.session, trigger);
    if (!text) {
      continue;  // `obstacles_to_copy` names one that cannot be read.
    }
    const std::string& name = trigger.name;
    add_statements(draft, "record the trigger " + shown(name),
                   {site.note("settings", name, text->settings),
                    site.note("trigger", name, text->head + text->gap + text->body)});
    TriggerChange change(draft.session, table, name, *text);
    change.create(text->head_for(carried_name(name), shadow.name) + " " +
                  change.only_if(side + "1"));
    change.relieve(name);
    change.drop(name);
    change.resume_with(change.only_if(side + "0"));
    change.drop(relief_name(name));
    site.locked(draft, "put the trigger " + shown(name) + " on both sides", {table, shadow},
                change.statements);
  }
}

bool are_triggers_shared(const Site& site, const Table& from, const Table& to) {
  std::ptrdiff_t shared = 0;
  for (const schema::Trigger& trigger : from.triggers) {
    if (is_of_copy(trigger.name)) {
      continue;
    }
    if (!goes_by_side(site, trigger) || trigger_named(to, carried_name(trigger.name)) == nullptr) {
      return false;
    }
    ++shared;
  }
  return shared == std::ranges::count_if(to.triggers, [](const schema::Trigger& trigger) {
           return trigger.name.starts_with(part_name("trigger", ""));
         });
}

void unshare_triggers(Draft& draft, const Site& site) {
  const Bindings settings = site.notes_on("settings");
  for (const auto& [name, whole] : site.notes_on("trigger")) {
    const auto text = parse_trigger(whole, settings.at(name));
    for (const TableName& live : site.tables()) {
      if (const Table* table = draft.catalog.schema.find(live); table != nullptr && text) {
        unshare(draft, site, *table, name, *text);
      }
    }
  }
}

}  // namespace idmill::db::migrate::mysql::copying
