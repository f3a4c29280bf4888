#include "db/migrate/survey/columns.hpp"

#include <algorithm>

#include "db/migrate/model/names.hpp"

namespace idmill::db::migrate {
namespace {

bool is_twin(const Migration& migration, const TableName& table, const std::string& name) {
  return contains(each(migration.twins_in(table), &Twins::value_type::second), name);
}

bool is_taken(const Migration& migration, const Table& table, const std::string& name) {
  return table.find(name) != nullptr || is_twin(migration, table.table_name(), name);
}

/// Whether any table has such a column. A twin of that name would be ambiguous in a join.
bool is_in_use(const LiveSchema& catalog, const std::string& name) {
  return std::ranges::any_of(catalog.schema.tables, [&](const auto& entry) {
    return entry.second.find(name) && !is_map(entry.second);
  });
}

Strings survey_id(const LiveSchema& catalog, const Surveyor& engine, const Migration& migration,
                  Parent& parent) {
  const Options& options = catalog.options;
  const Table& table = catalog.table(parent.table);
  parent.id = catalog.column_named(table, options.column.value_or("uid"));
  if (parent.id.empty() || parent.id.size() > 63) {
    refuse(Code::bad_option, "--column needs a name of 1 to 63 bytes");
  }
  parent.adopted = options.adopt;
  if (migration.keeps_names() && !options.column && !options.adopt &&
      is_in_use(catalog, parent.id)) {
    parent.id = free_name(migration, table, parent.id);
  }
  const std::string name = shown(parent.table, parent.id);
  if (!parent.adopted) {
    return is_taken(migration, table, parent.id)
               ? Strings{name + " exists: choose another --column, or use it with --adopt"}
               : Strings();
  }
  const Column* column = table.find(parent.id);
  if (!column || !holds_uuids(*column) || column->generated) {
    return {"--adopt needs " + name + " to be an existing uuid column that is not generated"};
  }
  parent.id_was_not_null = !column->nullable;
  return engine.check_adopted(parent);
}

Strings survey_time(const LiveSchema& catalog, const Surveyor& engine, const Migration& migration,
                    Parent& parent) {
  const auto& spelling = catalog.options.created_at;
  const Table& table = catalog.table(parent.table);
  const Column* column = spelling ? table.find(catalog.column_named(table, *spelling)) : nullptr;
  parent.created_at = column ? column->name : "";
  if (!column || migration.kind != Target::v7) {
    return {};
  }
  if (column->generated) {
    return {shown(parent.table, column->name) + " is generated, so a trigger cannot read it"};
  }
  return engine.read_time(parent, *column);
}

}  // namespace

Strings add_parent(const LiveSchema& catalog, const Surveyor& engine, Migration& migration,
                   const Column& key) {
  Parent parent{.table = key.table->table_name(),
                .key = key.name,
                .key_constraint = key.table->primary_index()->name,
                .binary = catalog.options.binary};
  Strings reasons = survey_id(catalog, engine, migration, parent);
  if (reasons.empty()) {
    reasons = survey_time(catalog, engine, migration, parent);
  }
  migration.rekey().parents.push_back(parent);
  return reasons;
}

Strings add_link(const LiveSchema& catalog, Migration& migration, Parent& parent, Link link) {
  const std::string name = shown(link.table, link.column);
  const Column& column = catalog.column(link.table, link.column);
  const Twins twins = migration.twins_in(link.table);
  const bool shared = twins.contains(link.column);
  link.type = column.type;
  link.not_null = !column.nullable;
  link.default_value = carried_default(column, !link.type_column.empty());
  link.twin = shared ? twins.at(link.column) : twin_name(link.column, parent.key, parent.id);
  // A polymorphic integer that a finished migration left has a twin, whose rows are of other types.
  const Column* there = column.table->find(link.twin);
  link.inherits_twin =
      shared ? migration.rekey().links_on({link.table, link.column}).at(0)->inherits_twin
             : !link.type_column.empty() && column.nullable && there != nullptr &&
                   holds_uuids(*there) && there->nullable && there->parents.empty() &&
                   !is_twin(migration, link.table, link.twin) && !catalog.has_twins_for_type(link);
  if (!shared && !link.inherits_twin && migration.keeps_names() &&
      (is_taken(migration, *column.table, link.twin) || is_in_use(catalog, link.twin))) {
    link.twin = free_name(migration, *column.table, link.column);
  }
  const bool taken =
      !shared && !link.inherits_twin && is_taken(migration, *column.table, link.twin);
  parent.links.push_back(link);
  if (const std::string reason = why_no_link(column, !link.type_column.empty()); !reason.empty()) {
    return {name + " " + reason};
  }
  if (taken) {
    return {"the twin of " + name + " would be " + shown(link.twin) +
            ", and that name is taken: choose another --column, or give --keep-names"};
  }
  return {};
}

std::string carried_default(const Column& link, bool polymorphic) {
  // Where NULL is allowed, a twin that is NULL could mean either that or the default.
  const std::string number = link.default_value.substr(0, link.default_value.find("::"));
  const bool is_number = number.find_first_not_of("0123456789-'()") == std::string::npos;
  return !link.nullable && !polymorphic && is_number ? link.default_value : "";
}

std::string why_no_link(const Column& column, bool polymorphic) {
  if (!is_plain_integer(column)) {
    return "is " + column.type + ", not smallint, integer or bigint";
  }
  const bool other_default =
      std::ranges::any_of(schema::copies_of(column), [&](const Column* copy) {
        return !copy->default_value.empty() &&
               copy->default_value != carried_default(column, polymorphic);
      });
  if (other_default || column.generated || column.identity != schema::Identity::none) {
    return "has a default or is generated" +
           std::string(column.table->below.empty() ? "" : ", here or in a table below") +
           ", so a row that gives only its UUID would get another parent's integer";
  }
  return {};
}

std::string free_name(const Migration& migration, const Table& table, const std::string& stem) {
  int attempt = 1;
  while (is_taken(migration, table, temporary_name(stem, attempt))) {
    ++attempt;
  }
  return temporary_name(stem, attempt);
}

std::string not_an_integer(const Column& column) {
  return shown(column.table->table_name(), column.name) + " is " + column.type +
         ", not smallint, integer or bigint";
}

Strings rows_at_fault(const Parent& parent, const Row& found, const std::string& fault) {
  if (found[0].integer() == 0) {
    return {};
  }
  return {fault + " (" + found[0].text() + " found; the first has " + shown(parent.key) + " " +
          found[1].text() + ")"};
}

Strings times_at_fault(const Parent& parent, const Row& found) {
  return rows_at_fault(parent, found,
                       shown(parent.table, parent.created_at) +
                           " has times that a v7 cannot hold, before 1970 or after 10889: mend "
                           "them, or leave out --created-at");
}

std::string required_zone(const LiveSchema& catalog, const Column& time) {
  if (!catalog.options.time_zone) {
    // An option is missing, so --all must stop, and not pass the table over.
    refuse(Code::bad_option, shown(time.table->table_name(), time.name) + " is a " + time.type +
                                 ": say which zone it is in, such as --time-zone UTC");
  }
  return catalog.zone_named(*catalog.options.time_zone);
}

}  // namespace idmill::db::migrate
