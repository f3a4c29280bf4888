#include "db/migrate/online.hpp"

#include "db/migrate/object_names.hpp"

namespace idmill::db::migrate {
namespace {

std::string create_index(const Index& index) {
  return std::string(index.unique ? "CREATE UNIQUE INDEX " : "CREATE INDEX ") +
         (index.partitioned ? "" : "CONCURRENTLY ") + quote(index.name) + " ON " +
         index.table.sql() + " " + index.shape;
}

void drop_index(Session& session, const Index& index) {
  session.run("DROP INDEX CONCURRENTLY " + index.table.sibling(index.name).sql());
}

Value index_is_valid(Session& session, const Index& index) {
  return session.read_value("index_is_valid", {index.table.sql(), index.name});
}

}  // namespace

std::string alter(const Table& table, const std::string& action) {
  return "ALTER TABLE " + table.sql() + " " + action;
}

void build_index(Session& session, const Index& index) {
  const Value valid = index_is_valid(session, index);
  if (valid.boolean()) {
    return;
  }
  if (!valid.is_null()) {
    drop_index(session, index);
  }
  session.note("building an index on " + index.table.shown() + " " + index.shape);
  session.connection().execute("SET default_tablespace = " + literal(index.tablespace));
  try {
    session.run(create_index(index));
  } catch (const DatabaseError& error) {
    // What a failed build leaves would slow every write, and may refuse some.
    if (!is_connection_failure(error) && !index_is_valid(session, index).is_null()) {
      drop_index(session, index);
    }
    throw;
  }
  session.connection().execute("RESET default_tablespace");
}

Index twin_index(const Table& table, const Link& link) {
  return {.table = table,
          .name = uuid_index_name(table, link.twin),
          .shape = "USING btree (" + quote(link.twin) + ")"};
}

Strings create_partitioned_index(const Index& index) {
  return {"SET LOCAL default_tablespace = " + literal(index.tablespace),
          index.constraint.empty()
              ? create_index(index)
              : alter(index.table, "ADD CONSTRAINT " + quote(index.name) + " " + index.constraint)};
}

Strings index_properties(const Index& index) {
  Strings statements = constraint_comment(index.table, index.name, index.constraint_comment);
  if (!index.comment.empty()) {
    statements.push_back("COMMENT ON INDEX " + index.table.sibling(index.name).sql() + " IS " +
                         literal(index.comment));
  }
  if (index.clustered) {
    statements.push_back(alter(index.table, "CLUSTER ON " + quote(index.name)));
  }
  if (index.replica_identity) {
    statements.push_back(alter(index.table, "REPLICA IDENTITY USING INDEX " + quote(index.name)));
  }
  return statements;
}

void add_check(Session& session, const Check& check) {
  const std::string constraint = " CONSTRAINT " + quote(check.name);
  const auto change = [&](const std::string& action) {
    session.change({{check.table}}, [&] { return Strings{alter(check.table, action)}; });
  };
  if (session.read("constraint_is_valid", {check.table.sql(), check.name}).empty()) {
    change("ADD" + constraint + " " + check.definition + " NOT VALID");
  }
  try {
    if (check.valid) {
      session.run(alter(check.table, "VALIDATE" + constraint));
    }
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "23514") {
      throw;
    }
    change("DROP" + constraint);
    refuse("rows of " + check.table.shown() + " fail " + check.definition +
           ": run `verify` to find them");
  }
}

Check not_null_proof(const State& state, const Table& table, const std::string& column) {
  const std::string definition = "CHECK (" + quote(column) + " IS NOT NULL)";
  return {.table = table, .name = scratch_name(state, table, definition), .definition = definition};
}

Strings set_not_null(const State& state, const Table& table, const std::string& column) {
  return {alter(table, "ALTER " + quote(column) + " SET NOT NULL"),
          alter(table, "DROP CONSTRAINT " + quote(not_null_proof(state, table, column).name))};
}

void drop_scratch(Migration& migration) {
  Session& session = migration.session;
  for (const Table& table : migration.state.tables()) {
    if (session.read("table", {table.sql()}).empty()) {
      continue;
    }
    const auto statements = [&] {
      return session.read_list("scratch", {table.sql(), scratch_prefix(migration.state)});
    };
    if (!statements().empty()) {
      session.change({{table}}, statements);
    }
  }
}

Strings constraint_comment(const Table& table, const std::string& name,
                           const std::string& comment) {
  if (comment.empty()) {
    return {};
  }
  return {"COMMENT ON CONSTRAINT " + quote(name) + " ON " + table.sql() + " IS " +
          literal(comment)};
}

}  // namespace idmill::db::migrate
