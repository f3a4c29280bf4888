#include <algorithm>
#include <iterator>
#include <map>

#include "db/migrate/postgresql/dependents.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/rekey/next_views.hpp"
#include "db/migrate/postgresql/rekey/pass_through.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/sql/trial.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

std::string set_default(const TableName& view, const std::string& column,
                        const std::string& value) {
  return "ALTER VIEW " + quote(view) + " ALTER " + quote(column) + " SET DEFAULT " + value;
}

std::string unless_denied(const std::string& test, const std::string& reason) {
  return " " + statement("unless_denied",
                         {{"denied", test}, {"message", literal("permission denied: " + reason)}});
}

std::string under_row_security(const TableName& table) {
  return unless_denied(statement("would_pass_row_security", {{"table", literal(table)}}),
                       "this published view would take a member of pg_read_all_data or "
                       "pg_write_all_data past the row security of " +
                           shown(table));
}

/// The twins come last, as they will in the table. After `contract` it has none.
NextView view_of_table(const Draft& draft, const Table& table, bool as_owner) {
  const TableName source = table.table_name();
  const bool contracted = draft.migration.past_return();
  const Twins replaced = contracted ? Twins() : draft.migration.replaced_in(source);
  Strings stored = each(table.columns, &Column::name);
  if (!contracted) {
    for (const auto& [column, twin] : twins_in_order(draft.catalog, draft.migration, source)) {
      add_once(stored, twin);
    }
  }
  Strings items;
  for (const std::string& name : stored) {
    const auto pair = std::ranges::find(replaced, name, &Twins::value_type::second);
    if (!replaced.contains(name)) {
      items.push_back(quote(name) + (pair == replaced.end() ? "" : " AS " + quote(pair->first)));
    }
  }
  NextView view{as_owner ? owned_view(source) : next_view(source), source};
  view.statements = create_view(draft, view.name, as_owner ? "" : as_invoker,
                                "SELECT " + join(items, ", ") + " FROM " + table.sql +
                                    (as_owner ? under_row_security(source) : ""));
  if (as_owner) {
    return view;
  }
  // An ORM may read the defaults from the catalog, and would otherwise insert NULL.
  for (const Column& column : table.columns) {
    if (!column.generated && !column.default_value.empty() && !replaced.contains(column.name)) {
      view.statements.push_back(set_default(view.name, column.name, column.default_value));
    }
  }
  append(view.statements, copy_grants(draft, view, each(replaced, &Twins::value_type::second)));
  return view;
}

/// Copies those of the user's views that depend on an integer, and that mean the same over the
/// views of the tables.
class UsersViews {
 public:
  explicit UsersViews(const Draft& draft)
      : draft_(draft),
        dependents_(
            dependents_of(draft.catalog, draft.migration, draft.migration.replaced_columns(), {})),
        objections_(try_on_next_types(draft.catalog, draft.migration, dependents_)),
        uses_(draft.catalog, draft.migration) {
    for (const TableName& table : draft.migration.tables()) {
      as_invoker_[table] = quote(next_view(table));
      as_owner_[table] = quote(owned_view(table));
    }
    for (const auto& [name, table] : draft.catalog.schema.tables) {
      if (!table.above.empty() && contains(draft.migration.tables(), draft.catalog.root(name))) {
        unpublished_[name] = "";
      }
    }
  }

  /// Adds the copies, and notes each view that depends on an integer as `changing`.
  void add_to(NextViews& found, TableNames& changing) {
    std::vector<NextView> copies;
    for (const Dependent& view : dependents_.objects) {
      if (!view.is_view()) {
        continue;
      }
      changing.push_back(view.relation());
      if (const std::string reason = why_not(view); reason.empty()) {
        append(copies, publish(view));
      } else {
        unpublished_[view.relation()] = "";
        found.left_out.push_back(view.title + " is not published, because " + reason +
                                 ". Until `contract`, the new build sees integers in it");
      }
    }
    for (const TableName& table : copies.empty() ? TableNames() : draft_.migration.tables()) {
      found.views.push_back(view_of_table(draft_, draft_.catalog.table(table), true));
    }
    append(found.views, copies);
  }

 private:
  /// The view, and its triggers and rules.
  std::vector<const Dependent*> parts_of(const Dependent& view) const {
    std::vector<const Dependent*> parts;
    for (const Dependent& object : dependents_.objects) {
      if (object.relation() == view.relation()) {
        parts.push_back(&object);
      }
    }
    return parts;
  }

  std::string why_not(const Dependent& view) const {
    if (view.kind == Dependent::Kind::materialized_view || view.owner != draft_.owner) {
      return view.owner != draft_.owner ? "it has another owner" : "it is materialized";
    }
    if (const auto objection = objections_.find(view.title); objection != objections_.end()) {
      return std::string("the server would refuse it: ") + objection->second.what();
    }
    for (const Dependent* part : parts_of(view)) {
      if (sql::with_relations(part->create, unpublished_) != part->create) {
        return "it reads a partition, or a view that is not published";
      }
      if (const std::string misuse = uses_.misuse_in(*part); !misuse.empty()) {
        return "it " + misuse;
      }
    }
    return {};
  }

  /// A REVOKE on the view must act at once. So if it has grants, its copy is private, and what is
  /// published is a view of that copy which looks at those grants.
  std::vector<NextView> publish(const Dependent& view) {
    const TableName source = view.relation();
    NextView front{next_view(source), source};
    const Value lost =
        draft_.session.read_value("lost_grant_test", {quote(source), quote(front.name)});
    const TableName name = lost.is_null() ? front.name : owned_view(source);
    as_invoker_[source] = quote(front.name);
    as_owner_[source] = quote(name);
    const NextView copy = copy_of(view, name);
    if (lost.is_null()) {
      return {copy};
    }
    const std::string reason = "this role has lost a privilege on " + shown(source) +
                               " since it was published. Run idmill db migrate verify";
    front.statements =
        create_view(draft_, front.name, "",
                    "SELECT * FROM " + quote(name) + unless_denied(lost.text(), reason));
    append(front.statements, copy_defaults(draft_, front));
    append(front.statements, copy_grants(draft_, front));
    return {copy, front};
  }

  NextView copy_of(const Dependent& view, const TableName& name) const {
    Session& session = draft_.session;
    const TableName source = view.relation();
    const Row options = session.read("view_options", {quote(source)}).at(0);
    NextView copy{name, source};
    copy.statements = create_view(
        draft_, copy.name, options[0].text(),
        sql::with_relations(view.query, options[1].boolean() ? as_invoker_ : as_owner_));
    append(copy.statements, copy_defaults(draft_, copy));
    // A rule always acts with its owner's rights.
    for (const Dependent* part : parts_of(view)) {
      if (part != &view) {
        copy.statements.push_back(sql::with_relations(part->create, as_owner_));
      }
    }
    return copy;
  }

  const Draft& draft_;
  const Dependents dependents_;
  const std::map<std::string, DatabaseError> objections_;
  const KeyUses uses_;
  /// What a copy reads in the place of each table or view, by whose rights its source has.
  sql::Substitutes as_invoker_;
  sql::Substitutes as_owner_;
  sql::Substitutes unpublished_;
};

}  // namespace

NextViews next_views(const Draft& draft) {
  NextViews found;
  TableNames changing;
  for (const TableName& name : draft.migration.tables()) {
    // After `contract` the user may drop or rename a table.
    if (const Table* table = draft.catalog.schema.find(name)) {
      found.views.push_back(view_of_table(draft, *table, false));
      std::ranges::transform(table->tree(), std::back_inserter(changing), &Table::table_name);
    }
  }
  std::ranges::transform(draft.migration.rekey().parents, std::back_inserter(changing), map_table);
  if (!draft.migration.past_return()) {
    UsersViews(draft).add_to(found, changing);
  }
  add_pass_throughs(draft, changing, found);
  return found;
}

Strings view_refusals(Session& session, const TableName& table) {
  return session.read_list("view_refusals", {quote(next_view(table)), next_view(table).schema});
}

std::string next_path(const Migration& migration) {
  Strings schemas;
  for (const TableName& table : migration.tables()) {
    add_once(schemas, shown(next_view(table).schema));
    add_once(schemas, shown(table.schema));
  }
  return join(schemas, ", ");
}

std::string describe_publication(const Migration& migration) {
  const std::string schema = shown(next_view(migration.chosen.at(0)).schema);
  if (!migration.postgresql.publishes_all) {
    return schema +
           " has only what changes. For a build that names its schema, as Prisma does, give "
           "--publish all.";
  }
  return schema +
         " also has the unchanged tables, views and types, for a build that names its schema, as "
         "Prisma does. Deploy that build again, with the tables' own schema, between `contract` "
         "and "
         "`cleanup`. A view takes no TRUNCATE or COPY: if your build follows the search path, "
         "--publish changed leaves it the unchanged tables themselves.";
}

std::string source_schema(const Migration& migration, const std::string& published) {
  const TableNames tables = migration.tables();
  const auto found = std::ranges::find_if(
      tables, [&](const TableName& table) { return next_view(table).schema == published; });
  return (found == tables.end() ? migration.chosen.at(0) : *found).schema;
}

Bindings list_of_views(const TableNames& views) {
  return {{"views", literals(each(views, [](const TableName& view) { return quote(view); }))}};
}

Strings create_view(const Draft& draft, const TableName& name, std::string_view options,
                    const std::string& query) {
  const Bindings bindings{
      {"view", quote(name)}, {"options", std::string(options)}, {"query", query}};
  return {statement("create_view", draft.roles + bindings)};
}

Strings copy_defaults(const Draft& draft, const NextView& view) {
  return each(draft.session.read("view_defaults", {quote(view.source)}),
              [&](const Row& row) { return set_default(view.name, row[0].text(), row[1].text()); });
}

Strings copy_grants(const Draft& draft, const NextView& view, const Strings& twins) {
  return draft.session.read_list("view_grants", {quote(view.source), quote(view.name), draft.owner},
                                 {{"twins", literals(twins)}});
}

}  // namespace idmill::db::migrate::postgresql
