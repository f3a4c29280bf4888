#include "db/migrate/mysql/rekey/triggers.hpp"

#include <algorithm>
#include <array>

#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/old_writes.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// Each write opens the tables that it holds, which for a large family would cost too much.
constexpr std::size_t most_tables_held = 16;

/// A link is `optional` if a write can leave it without a value of its own.
enum class Links { all, to_itself, not_null, optional };

bool is_among(Links which, const Parent& parent, const Link& link) {
  switch (which) {
    case Links::to_itself:
      return parent.table == link.table;
    case Links::not_null:
      return link.not_null;
    case Links::optional:
      return !link.not_null || !link.default_value.empty();
    case Links::all:
      break;
  }
  return true;
}

struct OwnTrigger {
  Object object;
  Strings statements;
};

std::string prefix_of(Duty duty) {
  constexpr auto duties = std::to_array<std::string_view>({"hold", "watch", "sync", "map"});
  return "idmill_" + std::string(duties.at(static_cast<std::size_t>(duty))) + "_";
}

class TriggerWriter {
 public:
  TriggerWriter(const Draft& draft, const TableName& table, Duty duty)
      : draft_(draft),
        catalog_(draft.catalog),
        migration_(draft.migration),
        table_(table),
        parent_(migration_.rekey().parent_of(table)),
        duty_(duty) {
    if (duty == Duty::hold) {
      write_holds();
    } else if (duty == Duty::watch) {
      write_watches();
    } else if (duty == Duty::sync) {
      write_syncs();
    } else if (parent_ && parent_->map_made) {
      add("AFTER INSERT", statement("remember", bindings_of(catalog_, *parent_)));
      add("AFTER UPDATE", statement("remember_change", bindings_of(catalog_, *parent_)));
    }
  }

  std::vector<OwnTrigger> triggers;

 private:
  /// The name also depends on the user's BEFORE triggers. When one is added, ours gets a new name
  /// and is made again, so that it runs last.
  void add(const std::string& event, const std::string& body, const std::string& order = {}) {
    std::string identity = table_.name + "\n" + event + body;
    for (const schema::Trigger& trigger : catalog_.table(table_).triggers) {
      identity +=
          duty_ == Duty::sync && trigger.before && !is_own(trigger.name) ? trigger.name : "";
    }
    const std::string name = prefix_of(duty_) + digest(identity);
    Strings statements{"CREATE TRIGGER " + quote(name) + " " + event + " ON " + quote(table_.name) +
                       " FOR EACH ROW" + order + "\n" + body};
    if (duty_ == Duty::watch) {
      statements.insert(statements.begin(), statement("watch_settings"));
    }
    triggers.push_back({{table_, Sort::trigger, name}, statements});
  }

  /// The clause that puts a BEFORE trigger ahead of all others.
  std::string ahead_of_all(bool schema::Trigger::* fires) const {
    for (const schema::Trigger& trigger : catalog_.table(table_).triggers) {
      if (trigger.before && trigger.*fires && draft_.has({table_, Sort::trigger, trigger.name})) {
        return " PRECEDES " + quote(trigger.name);
      }
    }
    return {};
  }

  void write_watches() {
    if (parent_) {
      Bindings bindings = bindings_of(catalog_, *parent_);
      bindings["has_loose_links"] =
          std::ranges::count(parent_->links, Timing::never, &Link::timing) > 0 ? "TRUE" : "FALSE";
      add("BEFORE INSERT", statement("watch_insert", bindings),
          ahead_of_all(&schema::Trigger::on_insert));
      add("AFTER DELETE", statement("watch_replace", bindings));
    }
    // A required link without a default refuses a NULL in either half by itself.
    const Strings links = for_links("watch_link", Links::optional);
    if (migration_.rekey().uuid_writes && !links.empty()) {
      add("BEFORE UPDATE", "IF @idmill_backfill IS NULL THEN\n" + join(links, "\n") + "\nEND IF",
          ahead_of_all(&schema::Trigger::on_update));
    }
  }

  /// An ALTER TABLE locks its table, and may lock those that share a foreign key with it.
  void write_holds() {
    TableNames held;
    for (const Parent& parent : migration_.rekey().parents) {
      TableNames family{parent.table};
      for (const Link& link : parent.links) {
        add_once(family, link.table);
      }
      if (contains(family, table_) && family.size() <= most_tables_held) {
        append(held, family);
      }
    }
    Strings locks;
    for (const TableName& table : held) {
      if (table != table_ && locks.size() < most_tables_held) {
        add_once(locks, statement("hold_table", {{"table", quote(table.name)}}));
      }
    }
    for (const char* event : {"BEFORE INSERT", "BEFORE UPDATE", "BEFORE DELETE"}) {
      if (!locks.empty()) {
        add(event, statement("hold", {{"locks", join(locks, "\n")}}));
      }
    }
  }

  Bindings link_bindings(const Parent& parent, const Link& link) const {
    Bindings bindings = bindings_of(catalog_, parent, link, "NEW") + note_bindings(draft_, table_);
    // A foreign key's own check gives the same error as the look-up would.
    const bool isolated = link.timing == Timing::never &&
                          !catalog_.session.setting("innodb_snapshot_isolation").empty();
    for (const std::string half : {"key", "id"}) {
      bindings["find_" + half] =
          statement(isolated ? "find_unisolated" : "find",
                    bindings + Bindings{{"sought", statement("parents_" + half, bindings)}});
    }
    bindings["else_if_ours"] =
        link.type_column.empty() ? "ELSE" : fill("ELSEIF {is_ours} THEN", bindings);
    bindings["uuid_writes"] = migration_.rekey().uuid_writes ? "TRUE" : "FALSE";
    bindings["twin_alone"] =
        statement(migration_.rekey().uuid_writes ? "take_integer" : "refuse_twin_alone", bindings);
    return bindings;
  }

  /// The template, once for each such link in the table.
  Strings for_links(std::string_view name, Links which = Links::all) const {
    Strings blocks;
    for (const Parent& parent : migration_.rekey().parents) {
      for (const Link& link : parent.links) {
        if (link.table == table_ && is_among(which, parent, link)) {
          add_once(blocks, statement(name, link_bindings(parent, link)));
        }
      }
    }
    return blocks;
  }

  /// The blocks that turn a twin's distinct default into the nil UUID.
  Strings clear_defaults() const {
    Strings blocks = for_links("clear_default", Links::not_null);
    if (parent_ && !parent_->adopted) {
      blocks.push_back(statement("clear_default", bindings_of(catalog_, *parent_) +
                                                      Bindings{{"twin", quote(parent_->id)}}));
    }
    return blocks;
  }

  std::string mint() const {
    std::string id = fresh_id(migration_.kind);
    if (migration_.kind == Target::v7 && !parent_->created_at.empty()) {
      id = statement("v7_at", {{"millisecond",
                                millisecond_of(*parent_, "NEW", statement("present_millisecond"))},
                               {"middle", statement("random_middle")}});
    }
    return statement("mint",
                     bindings_of(catalog_, *parent_) +
                         Bindings{{"new_id", id}, {"note", new_parent_note(draft_, *parent_)}});
  }

  /// Our main trigger runs after the user's, which may set a link. This one runs before them,
  /// because they may read the integer.
  void add_early(const std::string& event, bool schema::Trigger::* fires, const Strings& blocks) {
    const auto& all = catalog_.table(table_).triggers;
    const auto first = std::ranges::find_if(all, [&](const schema::Trigger& trigger) {
      return trigger.before && trigger.*fires && !is_own(trigger.name);
    });
    if (migration_.rekey().uuid_writes && first != all.end() && !blocks.empty()) {
      Strings body = clear_defaults();
      append(body, blocks);
      add(event, "IF @idmill_backfill IS NULL THEN\n" + join(body, "\n") + "\nEND IF",
          " PRECEDES " + quote(first->name));
    }
  }

  void write_syncs() {
    Strings on_insert = clear_defaults();
    append(on_insert, parent_ ? Strings{mint()} : Strings());
    append(on_insert, for_links("insert_link"));
    append(on_insert, for_links("insert_placeholder", Links::not_null));
    add("BEFORE INSERT", "BEGIN\n" + join(on_insert, "\n") + "\nEND");
    Strings on_update = clear_defaults();
    if (parent_) {
      const Bindings bindings = bindings_of(catalog_, *parent_) + note_bindings(draft_, table_);
      append(on_update, {statement("keep_id", bindings), statement("note_updated_key", bindings)});
    }
    append(on_update, for_links("note_updated_link"));
    append(on_update, for_links("update_link"));
    append(on_update, for_links("update_placeholder", Links::not_null));
    const Strings own_links = for_links("fill_own_link", Links::to_itself);
    add("BEFORE UPDATE", "IF @idmill_backfill IS NULL THEN\n" + join(on_update, "\n") +
                             (own_links.empty() ? "" : "\nELSE\n" + join(own_links, "\n")) +
                             "\nEND IF");
    add_early("BEFORE INSERT", &schema::Trigger::on_insert, for_links("early_insert_link"));
    add_early("BEFORE UPDATE", &schema::Trigger::on_update, for_links("early_update_link"));
  }

  const Draft& draft_;
  const Catalog& catalog_;
  const Migration& migration_;
  const TableName& table_;
  const Parent* parent_;
  Duty duty_;
};

void drop(Draft& draft, const Object& trigger) {
  draft.change("drop the trigger " + trigger.name + " from " + shown(trigger.table), trigger.table,
               {drop_statement(trigger)}, {}, {trigger});
}

}  // namespace

bool has_duty(const std::string& trigger, Duty duty) {
  return trigger.starts_with(prefix_of(duty));
}

void install_triggers(Draft& draft, Duty duty) {
  for (const TableName& table : draft.migration.tables()) {
    std::vector<Object> outdated = triggers_on(draft, table, duty);
    for (const OwnTrigger& trigger : TriggerWriter(draft, table, duty).triggers) {
      if (std::erase(outdated, trigger.object) == 0) {
        draft.change("add the trigger " + trigger.object.name + " to " + shown(table), table,
                     trigger.statements, {trigger.object});
      }
    }
    for (const Object& trigger : outdated) {
      drop(draft, trigger);
    }
  }
}

void install_pair_triggers(Draft& draft) {
  install_triggers(draft, Duty::watch);
  install_triggers(draft, Duty::sync);
}

bool has_outdated_triggers(const Draft& draft, const TableName& table) {
  return std::ranges::any_of(std::array{Duty::watch, Duty::sync}, [&](Duty duty) {
    return !std::ranges::is_permutation(TriggerWriter(draft, table, duty).triggers,
                                        triggers_on(draft, table, duty), {}, &OwnTrigger::object);
  });
}

std::vector<Object> triggers_on(const Draft& draft, const TableName& table, Duty duty) {
  std::vector<Object> triggers;
  for (const std::string& name : draft.own(table, Sort::trigger)) {
    if (has_duty(name, duty)) {
      triggers.push_back({table, Sort::trigger, name});
    }
  }
  return triggers;
}

void drop_triggers(Draft& draft, Duty duty) {
  drop_triggers(draft, duty, draft.migration.tables());
}

void drop_triggers(Draft& draft, Duty duty, TableNames tables) {
  // Children first: a transaction most often starts at the parent, whose hold covers them.
  std::ranges::reverse(tables);
  for (const TableName& table : tables) {
    for (const Object& trigger : triggers_on(draft, table, duty)) {
      drop(draft, trigger);
    }
  }
}

std::string drop_statement(const Object& trigger) {
  return "DROP TRIGGER " + quote({trigger.table.schema, trigger.name});
}

void require_same_tables(const Catalog& catalog, const Migration& migration) {
  const TableNames tables = migration.tables();
  for (const auto& [name, table] : catalog.schema.tables) {
    if (contains(tables, name)) {
      continue;
    }
    for (const Parent& parent : migration.rekey().parents) {
      const bool linked = std::ranges::any_of(table.triggers, [&](const schema::Trigger& trigger) {
        return has_duty(trigger.name, Duty::sync) &&
               mysql_tokens(trigger.definition).has_name(parent.table.name);
      });
      if (linked) {
        refuse(Code::schema_changed, shown(name) + " was renamed during the migration: undo that");
      }
    }
  }
}

Strings missing_triggers(const Draft& draft) {
  Strings faults;
  for (const TableName& table : draft.migration.tables()) {
    if (triggers_on(draft, table, Duty::sync).size() < 2) {
      faults.push_back("a trigger of idmill's on " + shown(table) +
                       " is missing: run `expand` and `backfill` again");
    }
  }
  return faults;
}

}  // namespace idmill::db::migrate::mysql
