#include "db/migrate/key.hpp"

#include <algorithm>

#include "db/migrate/definition.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/online.hpp"
#include "db/migrate/survey.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

std::string add_foreign_key(const Table& table, const ForeignKey& key) {
  return alter(table, "ADD CONSTRAINT " + quote(key.name) + " " + key.definition);
}

/// Before PostgreSQL 18 a partitioned table takes no NOT VALID key, so its partitions get it first.
Strings add_unvalidated(Session& session, const ForeignKey& key) {
  const bool by_partition = key.valid && facts_of(session, key.table).partitioned;
  Strings statements;
  for (const Table& table : by_partition ? leaves_of(session, key.table) : std::vector{key.table}) {
    statements.push_back(add_foreign_key(table, key) + " NOT VALID");
  }
  if (!by_partition) {
    append(statements, constraint_comment(key.table, key.name, key.comment));
  }
  return statements;
}

/// Wraps the statements that replace the parent's keys, and lists the work that is left.
Strings between_foreign_keys(Migration& migration, const std::vector<ForeignKey>& old_keys,
                             const Strings& middle, const std::vector<ForeignKey>& new_keys) {
  Strings statements;
  for (const ForeignKey& key : old_keys) {
    statements.push_back(alter(key.table, "DROP CONSTRAINT " + quote(key.name)));
  }
  append(statements, middle);
  migration.state.unfinished_keys.clear();
  for (const ForeignKey& key : new_keys) {
    append(statements, add_unvalidated(migration.session, key));
    if (key.valid) {
      migration.state.unfinished_keys.push_back(key);
    }
  }
  if (migration.session.rehearsing()) {
    return statements;
  }
  append(statements, trigger_functions(migration.state));
  return statements;
}

/// Turns an index into a key named `name`, with the properties of the key that it replaces.
Strings promote(const std::string& index, std::string_view kind, const std::string& name,
                Index replaced) {
  replaced.name = name;
  Strings statements{alter(replaced.table, "ADD CONSTRAINT " + quote(name) + " " +
                                               std::string(kind) + " USING INDEX " + quote(index))};
  append(statements, index_properties(replaced));
  return statements;
}

std::string spare_index_name(const State& state) {
  return scratch_name(state, state.parent, "integer key");
}

/// The integer keeps the constraint's name, so ON CONFLICT ON CONSTRAINT keeps its meaning.
Strings keys_on_uuid(const State& state, const Index& old_key) {
  Index integer_key = old_key;
  integer_key.clustered = integer_key.replica_identity = false;
  Strings statements = set_not_null(state, state.parent, state.id);
  statements.push_back(alter(state.parent, "DROP CONSTRAINT " + quote(old_key.name)));
  append(statements, promote(spare_index_name(state), "UNIQUE", old_key.name, integer_key));
  append(statements, promote(uuid_index_name(state.parent, state.id), "PRIMARY KEY",
                             uuid_key_name(state), old_key));
  return statements;
}

Strings keys_on_integer(const State& state, const Index& uuid_key) {
  Strings statements{alter(state.parent, "DROP CONSTRAINT " + quote(uuid_key.name)),
                     alter(state.parent, "DROP CONSTRAINT " + quote(state.key_constraint))};
  append(statements,
         promote(spare_index_name(state), "PRIMARY KEY", state.key_constraint, uuid_key));
  if (!state.id_was_not_null) {
    statements.push_back(alter(state.parent, "ALTER " + quote(state.id) + " DROP NOT NULL"));
  }
  return statements;
}

/// The integers' keys come first, so that their actions run first and the twins follow them.
std::vector<ForeignKey> with_uuid_keys(State& state, const std::vector<ForeignKey>& integer_keys) {
  std::vector<ForeignKey> keys = integer_keys;
  for (Link& link : state.links) {
    const auto original = std::ranges::find_if(integer_keys, [&](const ForeignKey& key) {
      return key.table == link.table && key.column == link.column;
    });
    link.enforced = original != integer_keys.end();
    if (link.enforced) {
      ForeignKey& key = keys.emplace_back(*original);
      key.column = link.twin;
      key.name = uuid_foreign_key_name(link);
      key.definition = foreign_key_between(key.definition, link.twin, state.parent, state.id);
    }
  }
  return keys;
}

Strings drop_uuid_foreign_keys(Session& session, const std::vector<Link>& links) {
  Strings statements;
  for (const Link& link : links) {
    if (!link.enforced) {
      continue;
    }
    const std::string drop = "DROP CONSTRAINT IF EXISTS " + quote(uuid_foreign_key_name(link));
    statements.push_back(alter(link.table, drop));
    // An unfinished switch leaves them on the partitions alone.
    for (const Table& leaf : leaves_of(session, link.table)) {
      if (leaf != link.table) {
        statements.push_back(alter(leaf, drop));
      }
    }
  }
  return statements;
}

void validate_foreign_key(Migration& migration, const ForeignKey& key) {
  Session& session = migration.session;
  session.note("validating foreign key " + shown(key.name));
  for (const Table& leaf : leaves_of(session, key.table)) {
    if (!session.rehearsing() &&
        session.read("constraint_is_valid", {leaf.sql(), key.name}).empty()) {
      // The partition was attached after the key moved.
      session.change({{migration.state.parent, leaf}, "SHARE ROW EXCLUSIVE"},
                     [&] { return Strings{add_foreign_key(leaf, key) + " NOT VALID"}; });
    }
    session.run(alter(leaf, "VALIDATE CONSTRAINT " + quote(key.name)));
  }
}

}  // namespace

Index key_index(Migration& migration, const std::string& column) {
  const State& state = migration.state;
  const bool on_uuid = column == state.id;
  Index index = primary_key_of(migration.session, state);
  index.name = on_uuid ? uuid_index_name(state.parent, state.id) : spare_index_name(state);
  index.shape = on_twins(index.shape, {{on_uuid ? state.key : state.id, column}}).value_or("");
  return index;
}

void move_key_to_uuid(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  // A rehearsed backfill has listed this index already.
  if (!session.rehearsing() || state.adopted) {
    build_index(session, key_index(migration, state.id));
  }
  build_index(session, key_index(migration, state.key));
  add_check(session, not_null_proof(state, state.parent, state.id));

  state.stage = Stage::switching;
  state.key_moved = true;
  migration.commit({state.tables()}, [&] {
    const Index old_key = primary_key_of(session, state);
    const std::vector<ForeignKey> keys = integer_foreign_keys(session, state);
    for (const ForeignKey& key : keys) {
      if (!state.find_link(key.table, key.column)) {
        refuse(key.table.shown(key.column) + " has a new foreign key and no twin: run `expand`");
      }
    }
    state.key_constraint = old_key.name;
    return between_foreign_keys(migration, keys, keys_on_uuid(state, old_key),
                                with_uuid_keys(state, keys));
  });
}

void move_key_to_integer(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  std::erase_if(state.unfinished_keys,
                [&](const ForeignKey& key) { return !state.find_link(key.table, key.column); });
  finish_foreign_keys(migration);
  build_index(session, key_index(migration, state.key));

  const std::vector<Link> links = state.links;
  for (Link& link : state.links) {
    link.enforced = false;
  }
  state.key_moved = false;
  Locks locks{state.tables()};
  for (const ForeignKey& key : integer_foreign_keys(session, state)) {
    if (std::ranges::count(locks.tables, key.table) == 0) {
      locks.tables.push_back(key.table);
    }
  }
  migration.commit(locks, [&] {
    const std::vector<ForeignKey> keys = integer_foreign_keys(session, state);
    Strings middle = drop_uuid_foreign_keys(session, links);
    Index uuid_key = primary_key_of(session, state);
    if (session.rehearsing()) {
      uuid_key.name = uuid_key_name(state);
    }
    append(middle, keys_on_integer(state, uuid_key));
    return between_foreign_keys(migration, keys, middle, keys);
  });
}

void finish_foreign_keys(Migration& migration) {
  std::vector<ForeignKey>& keys = migration.state.unfinished_keys;
  while (!keys.empty()) {
    const ForeignKey key = keys.front();
    validate_foreign_key(migration, key);
    keys.erase(keys.begin());
    if (!facts_of(migration.session, key.table).partitioned) {
      migration.save();
      continue;
    }
    // This adopts the partitions' validated keys, with no scan.
    migration.commit({{migration.state.parent, key.table}}, [&] {
      Strings statements{add_foreign_key(key.table, key)};
      append(statements, constraint_comment(key.table, key.name, key.comment));
      return statements;
    });
  }
}

Strings switch_key(Migration& migration) {
  State& state = migration.state;
  migration.require(Stage::backfilled, Step::switch_key);
  if (state.stage >= Stage::switched) {
    return {"Nothing to switch: " + state.parent.shown(state.id) + " is the primary key."};
  }
  Strings done;
  if (!state.key_moved) {
    refuse_if_any("cannot switch", key_refusals(migration.session, state));
    done = verify(migration);
    move_key_to_uuid(migration);
  }
  finish_foreign_keys(migration);
  state.stage = Stage::switched;
  migration.save();
  done.push_back(state.parent.shown(state.id) + " is the primary key, and " + shown(state.key) +
                 " stays unique and filled.");
  return done;
}

}  // namespace idmill::db::migrate
