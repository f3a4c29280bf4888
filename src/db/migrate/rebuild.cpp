#include "db/migrate/rebuild.hpp"

#include <algorithm>

#include "db/migrate/definition.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/online.hpp"

namespace idmill::db::migrate {
namespace {

constexpr const char* not_for_uuids = "uses an integer in a way that a UUID has no match for: ";

std::string rename_constraint(const Table& table, const std::string& from, const std::string& to) {
  return alter(table, "RENAME CONSTRAINT " + quote(from) + " TO " + quote(to));
}

Strings install_index(Index index, const std::string& final_name) {
  const std::string scratch = std::exchange(index.name, final_name);
  Strings statements;
  if (index.partitioned) {
    statements = create_partitioned_index(index);
  } else if (index.constraint.empty()) {
    statements = {"ALTER INDEX " + index.table.sibling(scratch).sql() + " RENAME TO " +
                  quote(final_name)};
  } else {
    statements = {alter(index.table, "ADD CONSTRAINT " + quote(final_name) +
                                         (index.primary ? " PRIMARY KEY" : " UNIQUE") +
                                         " USING INDEX " + quote(scratch) + " " +
                                         timing_clause(index.timing))};
  }
  append(statements, index_properties(index));
  return statements;
}

}  // namespace

Rebuild::Rebuild(Migration& migration)
    : session_(migration.session),
      state_(migration.state),
      foreign_keys_(integer_foreign_keys(session_, state_)) {
  std::erase_if(foreign_keys_,
                [&](const ForeignKey& key) { return !state_.find_link(key.table, key.column); });
  Strings expected;
  std::ranges::transform(foreign_keys_, std::back_inserter(expected), &ForeignKey::name);

  for (const Table& table : state_.tables()) {
    const Words twins = state_.twins_in(table);
    Strings integers;
    std::ranges::transform(twins, std::back_inserter(integers), &Words::value_type::first);
    append(obstacles_, obstacles_to_dropping(session_, state_, table, integers, expected));
    for (const Index& index : indexes_on(session_, table, integers)) {
      add_index(index, twins);
    }
    for (const Check& check : checks_on(session_, table, integers)) {
      add_check(check, twins);
    }
    add_columns(table, twins);
  }
  for (const Link& link : state_.links) {
    reuse_twin_index(link);
  }
}

void Rebuild::cannot_rebuild(const std::string& what, const Table& table,
                             const std::string& reason) {
  obstacles_.push_back(what + " on " + table.shown() + " " + reason);
}

void Rebuild::add_index(Index index, const Words& twins) {
  const bool on_parent = index.table == state_.parent;
  // A partitioned index within another comes back by itself.
  if ((on_parent && index.name == state_.key_constraint) || (index.partitioned && index.attached) ||
      index.name.starts_with(scratch_prefix(state_))) {
    return;
  }
  const std::string what = "index " + shown(index.name);
  const auto shape = on_twins(index.shape, twins);
  const auto constraint = on_twins(index.constraint, twins);
  if (!shape || !constraint) {
    cannot_rebuild(what, index.table, not_for_uuids + index.shape);
    return;
  }
  if (!index.valid || (on_parent && index.primary)) {
    cannot_rebuild(what, index.table, index.valid ? "is the primary key's" : "is invalid");
    return;
  }
  if (index.timing != Timing::immediate && !index.attached) {
    warnings_.push_back("the copy of the deferrable constraint " + shown(index.name) +
                        " is checked at once, from when it is built until `contract` ends");
  }
  const std::string final_name = index.name;
  index.name = scratch_name(state_, index.table, index.name + *shape + index.constraint);
  index.shape = *shape;
  index.constraint = *constraint;
  indexes_.push_back({index, final_name});
}

void Rebuild::add_check(Check check, const Words& twins) {
  if (check.name.starts_with(scratch_prefix(state_))) {
    return;
  }
  const auto definition = on_twins(check.definition, twins);
  if (!definition) {
    cannot_rebuild("constraint " + shown(check.name), check.table,
                   not_for_uuids + check.definition);
    return;
  }
  const std::string final_name = check.name;
  check.name = scratch_name(state_, check.table, check.name + *definition);
  check.definition = *definition;
  checks_.push_back({check, final_name});
}

void Rebuild::add_columns(const Table& table, const Words& twins) {
  for (const auto& [integer, twin] : twins) {
    const std::string comment = column_of(session_, table, integer).comment;
    if (!comment.empty() && find_column(session_, table, twin).value_or(Column()).comment.empty()) {
      extras_.push_back("COMMENT ON COLUMN " + table.sql() + "." + quote(twin) + " IS " +
                        literal(comment));
    }
    if (state_.find_link(table, integer)) {
      for (const Table& part :
           tables_in(session_.read("not_null_tables", {table.sql(), integer}))) {
        not_null_.push_back({part, twin});
      }
    }
  }
}

/// The backfill's index becomes one that is just like it, or makes way for one that serves as well.
void Rebuild::reuse_twin_index(const Link& link) {
  const Index own = twin_index(link.table, link);
  const std::string start = own.shape.substr(0, own.shape.size() - 1);
  bool served = false;
  for (auto& [index, final_name] : indexes_) {
    if (index.table != link.table) {
      continue;
    }
    if (index.shape == own.shape && !index.unique && !index.partitioned &&
        index.tablespace.empty()) {
      index.name = own.name;
      return;
    }
    served = served ||
             (index.shape.starts_with(start) && index.shape.find(" WHERE ") == std::string::npos);
  }
  if (served) {
    extras_.push_back("DROP INDEX IF EXISTS " + link.table.sibling(own.name).sql());
  }
}

void Rebuild::prepare() const {
  for (const auto& [index, final_name] : indexes_) {
    // A rehearsed backfill has listed the indexes that are reused.
    if (!index.partitioned &&
        (!session_.rehearsing() || index.name.starts_with(scratch_prefix(state_)))) {
      build_index(session_, index);
    }
  }
  for (const auto& [check, final_name] : checks_) {
    migrate::add_check(session_, check);
  }
  for (const auto& [table, name] : not_null_) {
    migrate::add_check(session_, not_null_proof(state_, table, name));
  }
}

Strings Rebuild::rename_keys() const {
  Strings statements{
      rename_constraint(state_.parent, uuid_key_name(state_), state_.key_constraint)};
  for (const Link& link : state_.links) {
    const auto key = std::ranges::find_if(foreign_keys_, [&](const ForeignKey& each) {
      return each.table == link.table && each.column == link.column;
    });
    if (link.enforced && key != foreign_keys_.end()) {
      statements.push_back(rename_constraint(link.table, uuid_foreign_key_name(link), key->name));
    }
  }
  return statements;
}

Strings Rebuild::replace_integers() const {
  Strings statements = extras_;
  for (const auto& [table, name] : not_null_) {
    append(statements, set_not_null(state_, table, name));
  }
  for (const Link& link : state_.links) {
    statements.push_back(alter(link.table, "DROP COLUMN " + quote(link.column)));
  }
  statements.push_back(alter(state_.parent, "DROP COLUMN " + quote(state_.key)));
  append(statements, rename_keys());
  for (const auto& [index, final_name] : indexes_) {
    append(statements, install_index(index, final_name));
  }
  for (const auto& [check, final_name] : checks_) {
    statements.push_back(rename_constraint(check.table, check.name, final_name));
    append(statements, constraint_comment(check.table, final_name, check.comment));
  }
  return statements;
}

}  // namespace idmill::db::migrate
