#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/next_views.hpp"
#include "db/migrate/postgresql/rekey/pass_through.hpp"
#include "db/migrate/postgresql/rekey/published_views.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

using Views = std::vector<NextView>;

bool is_type(const NextView& view) { return view.role == NextView::Role::type; }

const NextView* view_named(const Views& views, const TableName& name) {
  const auto found = std::ranges::find(views, name, &NextView::name);
  return found == views.end() ? nullptr : &*found;
}

TableNames names_where(const Views& views, const std::function<bool(const NextView&)>& wanted) {
  TableNames names;
  for (const NextView& view : views) {
    if (wanted(view)) {
      names.push_back(view.name);
    }
  }
  return names;
}

/// Those of the migration's own views that are there, each with the digest in its seal.
Views present_views(const Draft& draft) {
  Views present;
  for (const Row& row : draft.session.read("present_views", {},
                                           list_of_views(draft.migration.postgresql.published))) {
    present.push_back({.name = table_in(row), .digest = row[2].text()});
  }
  return present;
}

Views all_present(const Draft& draft) {
  Views present = present_views(draft);
  append(present, present_pass_throughs(draft));
  return present;
}

/// The schema of a view is open to those who may use its source's. That of an owned view is closed.
Strings schema_grants(const Draft& draft, const NextView& view) {
  return view.name == next_view(view.source)
             ? draft.session.read_list("schema_grants", {view.source.schema, view.name.schema})
             : Strings();
}

NextViews wanted_views(const Draft& draft) {
  NextViews wanted = next_views(draft);
  for (NextView& view : wanted.views) {
    const Strings sealed(view.statements.begin() + (is_type(view) ? 1 : 0), view.statements.end());
    const bool is_own = view.role == NextView::Role::own;
    view.digest =
        digest(join(sealed, ";") + (is_own ? join(schema_grants(draft, view), ";") : "passes"));
  }
  return wanted;
}

/// Those of `present` that `goes` picks, and the views that read them.
Views with_readers(const Draft& draft, const Views& present,
                   const std::function<bool(const NextView&)>& goes) {
  TableNames names = names_where(present, goes);
  for (const Row& row : draft.session.read("view_readers", {}, list_of_views(names))) {
    names.push_back(table_in(row));
  }
  Views going = present;
  std::erase_if(going, [&](const NextView& view) { return !contains(names, view.name); });
  return going;
}

Proof nothing_uses(const Views& views) {
  Proof unused{.code = Code::dependent_objects};
  if (const TableNames names = names_where(views, std::not_fn(is_type)); !names.empty()) {
    unused.queries.push_back(statement("view_users_proof", list_of_views(names)));
  }
  if (const TableNames names = names_where(views, is_type); !names.empty()) {
    unused.queries.push_back(
        statement("type_users_proof", {{"types", list_of_views(names).at("views")}}));
  }
  return unused;
}

Strings drops_of(const Views& views) {
  Strings statements;
  // The application locks a view before those that it reads.
  TableNames names = names_where(views, std::not_fn(is_type));
  std::ranges::reverse(names);
  if (!names.empty()) {
    statements.push_back("DROP VIEW " + join(each(names, [](auto& n) { return quote(n); }), ", "));
  }
  append(statements, each(names_where(views, is_type), drop_type));
  return statements;
}

Strings open_schema(const Draft& draft, const NextView& view) {
  const std::string& schema = view.name.schema;
  Strings statements = draft.session.read_value("schema_exists", {schema}).boolean()
                           ? draft.session.read_list("schema_revocations", {schema})
                           : Strings{statement("create_view_schema",
                                               draft.roles + Bindings{{"schema", quote(schema)}})};
  append(statements, schema_grants(draft, view));
  return statements;
}

std::string seal(const NextView& view) {
  const Bindings bindings{
      {"view", literal(view.name)},
      {"type", literal(view.name)},
      {"source", literal(view.source)},
      {"digest", literal(view.digest)},
      {"mark", statement(view.role == NextView::Role::own ? "view_mark" : "pass_mark")}};
  return "DO " + dollar_quoted(statement(is_type(view) ? "type_seal_body" : "seal_body", bindings));
}

/// How what is published differs from what is wanted. All else stays, and is not even locked.
struct Republication {
  Views dropped;
  /// An enum that only gains labels has the statements for that.
  Views made;
};

Republication differences(const Draft& draft, const Views& wanted) {
  const Views present = all_present(draft);
  Republication found{with_readers(draft, present,
                                   [&](const NextView& view) {
                                     const NextView* now = view_named(wanted, view.name);
                                     return now == nullptr || now->digest != view.digest;
                                   }),
                      {}};
  for (NextView view : wanted) {
    if (view_named(present, view.name) && !view_named(found.dropped, view.name)) {
      view.statements = is_type(view) ? missing_labels(draft, view) : Strings();
    }
    if (!view.statements.empty()) {
      found.made.push_back(view);
    }
  }
  return found;
}

Strings statements_of(const Draft& draft, const Republication& change) {
  Strings statements = drops_of(change.dropped);
  Strings schemas;
  for (const NextView& view : change.made) {
    if (!contains(schemas, view.name.schema)) {
      schemas.push_back(view.name.schema);
      append(statements, open_schema(draft, view));
    }
    append(statements, view.statements);
  }
  // The server prints a definition by the search path, and a later step reads them under this one.
  statements.emplace_back("SET LOCAL search_path = pg_catalog, pg_temp");
  append(statements, each(change.made, seal));
  return statements;
}

/// The migration's own views, and the others that go with them.
Views last_views(const Draft& draft) {
  Views views;
  for (const TableName& name : std::views::reverse(draft.migration.postgresql.published)) {
    views.push_back({.name = name});
  }
  append(views, draft.migration.keeps_names() ? last_pass_throughs(draft) : Views());
  return views;
}

}  // namespace

void publish_views(Draft& draft) {
  const NextViews wanted = wanted_views(draft);
  const Republication change = differences(draft, wanted.views);
  if (change.dropped.empty() && change.made.empty()) {
    return;
  }
  TableNames& published = draft.migration.postgresql.published;
  const bool first = published.empty();
  Proof replaceable = nothing_uses(change.dropped);
  replaceable.headline = "cannot publish the views again until these are dropped";
  replaceable.faults = draft.session.read_list("foreign_views", {}, list_of_views(published));
  draft.add("check that the views can be replaced", replaceable);
  published = names_where(wanted.views,
                          [](const NextView& view) { return view.role == NextView::Role::own; });
  draft.commit("publish views of the final shape", {}, statements_of(draft, change));
  draft.plan.outcome.push_back(
      first ? "A build that has search_path = " + next_path(draft.migration) +
                  " sees UUIDs under the old names."
            : "The published views follow the schema as it is now.");
  append(draft.plan.outcome,
         each(wanted.left_out, [](const auto& one) { return "The " + one + "."; }));
}

void follow_tables(Draft& draft) {
  if (!present_views(draft).empty()) {
    publish_views(draft);
  }
}

Strings outdated_views(const Draft& draft) {
  const TableNames& published = draft.migration.postgresql.published;
  if (published.empty()) {
    return {};
  }
  const bool contracted = draft.migration.past_return();
  Strings outdated =
      contracted ? draft.session.read_list("stale_views", {}, list_of_views(published)) : Strings();
  const Views wanted = wanted_views(draft).views;
  Republication change = differences(draft, wanted);
  append(change.made, change.dropped);
  for (const NextView& view : change.made) {
    // After `contract` the migration's own views would be written otherwise, to the same effect.
    if (!contracted || !contains(published, view.name)) {
      const NextView* now = view_named(wanted, view.name);
      add_once(outdated, shown(now ? now->source : view.name) +
                             " differs from what was published: run `verify`");
    }
  }
  return outdated;
}

Strings altered_views(const Draft& draft) {
  const TableNames& published = draft.migration.postgresql.published;
  if (published.empty()) {
    return {};
  }
  TableNames views = names_where(present_pass_throughs(draft), std::not_fn(is_type));
  append(views, published);
  Strings altered = draft.session.read_list("altered_views", {}, list_of_views(views));
  append(altered, draft.session.read_list("renamed_views", {}, list_of_views(published)));
  append(altered, altered_types(draft));
  return altered;
}

Proof views_are_unused(const Draft& draft) { return nothing_uses(last_views(draft)); }

void RekeyMover::publish_again() {
  if (!draft_.migration.postgresql.published.empty()) {
    publish_views(draft_);
  }
}

void RekeyMover::make_way(const std::optional<Strings>& names) {
  if (draft_.migration.postgresql.published.empty()) {
    return;
  }
  const Views going = with_readers(draft_, all_present(draft_), [&](const NextView& view) {
    return !names || (!is_type(view) && contains(*names, view.name.name));
  });
  Proof unused = nothing_uses(going);
  unused.headline = "cannot take the published views away until these are dropped";
  draft_.add("check that nothing uses the views", unused);
  draft_.change("take the views away", {}, drops_of(going));
}

// The views' schema goes too, if nothing else is in it.
void RekeyMover::withdraw() {
  Strings schemas;
  // One at a time, so that no lock is held while another is awaited.
  for (const NextView& view : last_views(draft_)) {
    draft_.add((is_type(view) ? "drop type " : "drop view ") + shown(view.name),
               Change{.statements = drops_of({view})},
               statement(is_type(view) ? "type_is_gone" : "view_is_gone",
                         {{"view", literal(view.name)}, {"type", literal(view.name)}}));
    add_once(schemas, view.name.schema);
  }
  for (const std::string& schema : schemas) {
    const Bindings names{{"name", literal(schema)},
                         {"home", literal(shown(source_schema(draft_.migration, schema)))}};
    draft_.add("name what else is in " + shown(schema),
               Proof{.queries = {statement("left_in_schema", names)}});
  }
  // A schema may have lost its last view when the views were published again.
  for (const std::string& schema :
       schemas.empty() ? Strings() : draft_.session.read_list("empty_view_schemas", {})) {
    add_once(schemas, schema);
  }
  for (const std::string& schema : schemas) {
    draft_.add("drop schema " + shown(schema) + ", if it is empty",
               Change{.statements = {"DROP SCHEMA " + quote(schema)}},
               statement("view_schema_stays", {{"name", literal(schema)}}));
  }
  draft_.migration.postgresql.published.clear();
}

}  // namespace idmill::db::migrate::postgresql
