#include "db/migrate/postgresql/rekey/pass_through.hpp"

#include <algorithm>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

Strings schemas_of(const TableNames& tables) {
  Strings schemas;
  for (const TableName& table : tables) {
    add_once(schemas, table.schema);
  }
  return schemas;
}

std::string next_schema(const std::string& schema) { return next_view({schema, ""}).schema; }

/// Runs a query of a schema and the one that is published for it.
Rows read_pair(Session& session, std::string_view query, const std::string& schema,
               const TableNames& published) {
  return session.read(query, {schema, next_schema(schema)}, list_of_views(published));
}

bool is_shared(Session& session, const std::string& schema, const TableNames& published) {
  return session.read("schema_is_shared", {next_schema(schema)}, list_of_views(published))
      .at(0)[0]
      .boolean();
}

bool has_pass_throughs(Session& session, const std::string& schema) {
  return !read_pair(session, "present_pass_throughs", schema, {}).empty();
}

bool shows_twin(const Draft& draft, const NextView& view) {
  const Strings twins = draft.migration.added_to(view.source);
  return !twins.empty() &&
         draft.session
             .read("has_one_of_columns", {quote(view.name)}, {{"columns", literals(twins)}})
             .at(0)[0]
             .boolean();
}

/// The row starts with a name, and whether that is a type's.
NextView pass_through_in(const std::string& schema, const Row& row) {
  const TableName source{schema, row[0].text()};
  return {.name = next_view(source),
          .source = source,
          .role = row[1].boolean() ? NextView::Role::type : NextView::Role::passing};
}

/// It has no defaults of its own, so that a change to its table's acts at once. Only Rails needs
/// them: it reads them from the catalog, and would otherwise insert NULL.
Strings passing_view(const Draft& draft, const NextView& view, const std::string& columns,
                     bool with_defaults) {
  Strings statements = create_view(draft, view.name, as_invoker,
                                   "SELECT " + columns + " FROM " + quote(view.source));
  append(statements, with_defaults ? copy_defaults(draft, view) : Strings());
  append(statements, copy_grants(draft, view));
  return statements;
}

/// An enum is copied, because PostgreSQL cannot compare a domain over one. `labels` is NULL for any
/// other type. The first statement is left out of the digest, so that labels can be added in place.
Strings passing_type(const Draft& draft, const NextView& type, const Value& labels) {
  const std::string name = quote(type.name);
  const Bindings names = draft.roles + Bindings{{"type", name}, {"source", quote(type.source)}};
  Strings statements{labels.is_null() ? "CREATE DOMAIN " + name + " AS " + quote(type.source)
                                      : "CREATE TYPE " + name + " AS ENUM " + labels.text(),
                     statement("own_type", names)};
  append(statements, draft.session.read_list("type_grants", {quote(type.source), name}));
  if (!labels.is_null()) {
    const Bindings texts{{"type", literal(type.name)},
                         {"source", literal(type.source)},
                         {"next_schema", literal(type.name.schema)},
                         {"source_schema", literal(type.source.schema)},
                         {"owner_name", literal(draft.owner)}};
    append(statements, {statement("enum_casts", names),
                        "DO " + dollar_quoted(statement("enum_operators_body", texts))});
  }
  return statements;
}

}  // namespace

// Django and Rails follow the search path. A view in the place of a table would only cost them its
// primary key, its indexes, TRUNCATE and COPY. A schema that another migration has published is in
// use as it is.
bool publishes_all_by_default(Session& session, const TableNames& tables) {
  return std::ranges::all_of(schemas_of(tables), [&](const std::string& schema) {
    if (is_shared(session, schema, {})) {
      return has_pass_throughs(session, schema);
    }
    const Strings frameworks = session.read_list("schemas_frameworks", {schema});
    return frameworks.empty() || contains(frameworks, "Prisma");
  });
}

void add_pass_throughs(const Draft& draft, const TableNames& changing, NextViews& found) {
  Session& session = draft.session;
  const PostgresqlState& state = draft.migration.postgresql;
  for (const std::string& schema : schemas_of(draft.migration.tables())) {
    if (!state.publishes_all &&
        !(is_shared(session, schema, state.published) && has_pass_throughs(session, schema))) {
      continue;
    }
    const bool for_rails = contains(session.read_list("schemas_frameworks", {schema}), "Rails");
    for (const Row& row : read_pair(session, "unchanged_objects", schema, state.published)) {
      NextView view = pass_through_in(schema, row);
      if (contains(changing, view.source)) {
        continue;
      }
      if (row[3].boolean()) {
        found.left_out.push_back("table " + shown(view.source) +
                                 " is not published, because others inherit from it, and ONLY "
                                 "does nothing on a view");
        continue;
      }
      view.statements = view.role == NextView::Role::type
                            ? passing_type(draft, view, row[2])
                            : passing_view(draft, view, row[2].text(), for_rails);
      found.views.push_back(view);
    }
  }
}

std::vector<NextView> present_pass_throughs(const Draft& draft) {
  std::vector<NextView> present;
  for (const std::string& schema : schemas_of(draft.migration.tables())) {
    for (const Row& row : read_pair(draft.session, "present_pass_throughs", schema, {})) {
      present.emplace_back(pass_through_in(schema, row)).digest = row[2].text();
    }
  }
  return present;
}

// Another migration's builds keep theirs, but none may hold on to a twin of this one's.
std::vector<NextView> last_pass_throughs(const Draft& draft) {
  const PostgresqlState& state = draft.migration.postgresql;
  std::vector<NextView> last;
  for (const std::string& schema : schemas_of(draft.migration.tables())) {
    const bool shared = is_shared(draft.session, schema, state.published);
    Rows rows = read_pair(draft.session, "present_pass_throughs", schema, {});
    if (rows.empty() && state.publishes_all) {
      rows = read_pair(draft.session, "unchanged_objects", schema, {});
    }
    for (const Row& row : rows) {
      const NextView view = pass_through_in(schema, row);
      if ((!shared || shows_twin(draft, view)) && !contains(state.published, view.name)) {
        last.push_back(view);
      }
    }
  }
  return last;
}

Strings missing_labels(const Draft& draft, const NextView& type) {
  return draft.session.read_list("missing_labels", {quote(type.source), quote(type.name)});
}

std::string drop_type(const TableName& type) {
  return "DO " + dollar_quoted(statement("drop_type_body", {{"type", literal(type)}}));
}

Strings altered_types(const Draft& draft) {
  Strings altered;
  for (const std::string& schema : schemas_of(draft.migration.tables())) {
    append(altered, draft.session.read_list("altered_types", {schema, next_schema(schema)}));
  }
  return altered;
}

}  // namespace idmill::db::migrate::postgresql
