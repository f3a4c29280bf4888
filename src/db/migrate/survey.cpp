#include "db/migrate/survey.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "db/migrate/edges.hpp"
#include "db/migrate/loose_links.hpp"
#include "db/migrate/names.hpp"
#include "db/migrate/survey_columns.hpp"
#include "db/schema/link_names.hpp"

namespace idmill::db::migrate {
namespace {

class Survey {
 public:
  Survey(const LiveSchema& catalog, const Surveyor& engine, State& state,
         const std::vector<State>& others)
      : catalog_(catalog), engine_(engine), state_(state), others_(others) {}

  void begin(TableNames pending) {
    state_.keep_names = catalog_.options.keep_names || state_.converts();
    require_time_column(pending);
    const std::string headline = "cannot migrate " + shown(pending);
    set_linked_keys_aside(pending);
    Strings reasons;
    while (!pending.empty()) {
      // A key that is also a link comes after the key that it refers to.
      auto next = std::ranges::find_if(
          pending, [&](const TableName& table) { return !refers_to_any(table, pending); });
      const TableName table = next == pending.end() ? pending[0] : *next;
      std::erase(pending, table);
      append(reasons, choose(table));
    }
    refuse_if_any(Code::unsupported_schema, headline, reasons);
  }

  /// Adds the links that the state lacks.
  void complete() {
    Strings reasons;
    for (const Reference& reference : read_references(catalog_, state_)) {
      append(reasons, add_reference(reference));
    }
    append(reasons, follow_keys());
    for (const TableName& table : set_aside_) {
      if (has_twin(state_, {table, key_of(table)->name})) {
        add_once(state_.chosen, table);
      }
    }
    append(reasons, check_new_tables());
    refuse_if_any(Code::unsupported_schema, "cannot migrate " + shown(state_.chosen), reasons);
    refuse_if_any(Code::unsupported_schema, "cannot migrate " + shown(state_.chosen),
                  engine_.check_rights(state_));
    for (Parent& parent : state_.parents) {
      for (Link& link : parent.links) {
        link.keeps_integer = !link.type_column.empty() && has_other_types(catalog_, state_, link);
      }
    }
  }

  std::vector<PassedOver> passed_over;

 private:
  /// A key that --references names takes its parent's UUIDs, and so do the keys that refer to it.
  void set_linked_keys_aside(TableNames& pending) {
    for (const std::string& spelling :
         state_.converts() ? Strings() : catalog_.options.references) {
      const ColumnName link = catalog_.find_column("--references", link_spelling(spelling));
      const Column* key = key_of(link.table);
      if (key != nullptr && key->name == link.column && pending.size() > 1 &&
          std::erase(pending, link.table) > 0) {
        set_aside_.push_back(link.table);
      }
    }
    while (true) {
      const auto heir = std::ranges::find_if(
          pending, [&](const TableName& table) { return refers_to_any(table, set_aside_); });
      if (heir == pending.end()) {
        return;
      }
      set_aside_.push_back(*heir);
      pending.erase(heir);
    }
  }

  /// Such as a year, a code or a total.
  bool may_be_data(const Column& key) const {
    return key.default_value.empty() && schema::subject_of(key).empty() &&
           !contains(schema::words_in(key.name), "id") &&
           std::ranges::count(catalog_.schema.counters, &key, &schema::Counter::column) == 0;
  }

  void require_time_column(const TableNames& tables) const {
    const auto& spelling = catalog_.options.created_at;
    const auto has_it = [&](const TableName& name) {
      const Table* table = catalog_.schema.find(name);
      return table != nullptr &&
             table->find(catalog_.column_named(*table, spelling.value_or(""))) != nullptr;
    };
    if (spelling && !tables.empty() && std::ranges::none_of(tables, has_it)) {
      refuse(Code::not_found, tables.size() == 1
                                  ? "there is no column " + shown(tables[0], *spelling)
                                  : "none of the tables has a column " + *spelling);
    }
  }

  const Column* key_of(const TableName& name) const {
    const Table* table = catalog_.schema.find(name);
    return table && table->primary_key().size() == 1 ? table->primary_key()[0] : nullptr;
  }

  bool refers_to_any(const TableName& name, const TableNames& tables) const {
    const Column* key = key_of(name);
    return key != nullptr && std::ranges::any_of(key->parents, [&](const Column* target) {
             return target->table != key->table && contains(tables, target->table->table_name());
           });
  }

  /// Why the table can have no migration of its own; empty if it can.
  std::string unfit(const TableName& name) const {
    if (const Strings reasons = engine_.check_chosen(name); !reasons.empty()) {
      return join(reasons, "; ");
    }
    const Table& table = catalog_.table(name);
    const Column* key = key_of(name);
    if (!key) {
      return table.primary_key().empty()
                 ? "it has no primary key"
                 : "its primary key is composite: " +
                       join(each(table.primary_key(), &Column::name), ", ") +
                       (table.foreign_keys.empty() ? "" : " (its links change with their parents)");
    }
    if (table.partitioned) {
      return "it is partitioned, so no index can make a new column unique";
    }
    if (!table.below.empty()) {
      return "other tables inherit from it, and keys do not span inheritance";
    }
    if (catalog_.options.all && (table.from_extension || is_map(table))) {
      return table.from_extension ? "it belongs to an extension" : "it is a map of old keys";
    }
    const bool fits =
        state_.kind == Target::uuid ? key->holds == schema::Holds::text : is_plain_integer(*key);
    if (!fits && !is_finished(*key)) {
      return "its primary key is " + key->type + ", not " +
             (state_.kind == Target::uuid ? "text" : "smallint, integer or bigint");
    }
    if (catalog_.options.all && !state_.converts() && !key->parents.empty() && fits) {
      return "its key is a link to " + shown(key->parents[0]->table->table_name()) +
             ", which is not being migrated";
    }
    if (catalog_.options.all && !state_.converts() && fits && may_be_data(*key)) {
      return "its key " + shown(key->name) +
             " has no default and is not named like an id, so it may be data: if it is an id, "
             "name the tables with --table";
    }
    return join(engine_.check_key(*key), "; ");
  }

  bool is_finished(const Column& key) const {
    return state_.kind == Target::bigint ? key.type == "bigint" : holds_uuids(key);
  }

  /// Under --all, a table that cannot be migrated is passed over, and is no reason to refuse.
  Strings choose(const TableName& table) {
    const Column* key = key_of(table);
    if (key != nullptr && has_twin(state_, {table, key->name})) {
      state_.chosen.push_back(table);
      return {};
    }
    const State before = state_;
    const auto checked_before = checked_;
    const std::string why = unfit(table);
    Strings reasons = why.empty() ? add_table(*key) : Strings{why};
    const bool idle = reasons.empty() && is_finished(*key) &&
                      state_.conversions.size() == before.conversions.size();
    if (!idle && reasons.empty()) {
      return {};
    }
    state_ = before;
    checked_ = checked_before;
    if (idle || catalog_.options.all) {
      passed_over.push_back({table, idle ? already(*key) : join(reasons, "; ")});
      return {};
    }
    if (!why.empty() && catalog_.options.tables.size() > 1) {
      reasons[0].insert(0, shown(table) + ": ");
    }
    return reasons;
  }

  std::string already(const Column& key) const {
    return "its primary key is " + key.type + " already" + engine_.remark_on_finished(key);
  }

  Strings add_table(const Column& key) {
    state_.chosen.push_back(key.table->table_name());
    Strings reasons;
    if (!is_finished(key)) {
      reasons = state_.converts() ? engine_.add_conversion(state_, key)
                                  : add_parent(catalog_, engine_, state_, key);
    }
    append(reasons, follow_keys());
    append(reasons, check_new_tables());
    return reasons;
  }

  Strings follow(const Edge& edge) {
    if (!catalog_.schema.find(edge.child.table, edge.child.column)) {
      return {"a table below " + shown(edge.child.table) + " has the link " +
              shown(edge.child.column) + " of its own, and not by inheritance"};
    }
    if (state_.converts()) {
      return engine_.add_conversion(state_, catalog_.column(edge.child.table, edge.child.column));
    }
    // A link to a link may be written as early as that one.
    const auto [parent, through] = origin_of(state_, edge.target);
    const bool late = through != nullptr && through->timing != Timing::immediate;
    return add_link(catalog_, state_, *parent,
                    {.table = edge.child.table,
                     .column = edge.child.column,
                     .timing = late ? Timing::deferred : edge.timing});
  }

  /// Follows foreign keys from the keys to their links, and on from those.
  Strings follow_keys() {
    Strings reasons;
    for (bool grew = true; std::exchange(grew, false);) {
      for (const Edge& edge : edges_into(catalog_, state_)) {
        if (!has_twin(state_, edge.child)) {
          for (const std::string& reason : follow(edge)) {
            add_once(reasons, reason);
          }
          grew = grew || has_twin(state_, edge.child);
        } else if (origin_of(state_, edge.child).first != origin_of(state_, edge.target).first) {
          add_once(reasons, shown(edge.child.table, edge.child.column) +
                                " holds the keys of two tables, whose UUIDs would differ");
        }
      }
    }
    for (const Parent& parent : state_.parents) {
      for (const Link& link : parent.links) {
        append(reasons, link.expanded ? Strings() : other_parents(link));
      }
    }
    return reasons;
  }

  /// A link has one twin for all the tables below its own, so they must agree on the parent.
  Strings other_parents(const Link& link) const {
    const auto is_ours = [&](const Column* target) {
      return has_twin(state_, {catalog_.root(target->table->table_name()), target->name});
    };
    const Column* top = catalog_.schema.find(link.table, link.column);
    if (top == nullptr || top->table->below.empty() ||
        (top->table->partitioned && std::ranges::any_of(top->parents, is_ours))) {
      return {};
    }
    for (const Column* copy : schema::copies_of(*top)) {
      if (!copy->parents.empty() && std::ranges::none_of(copy->parents, is_ours)) {
        return {shown(link.table, link.column) + " holds the keys of two tables: in " +
                shown(copy->table->table_name()) + " it refers to " +
                shown(copy->parents[0]->table->table_name())};
      }
    }
    return {};
  }

  Strings add_reference(const Reference& reference) {
    const ColumnName& name = reference.link;
    const Column& column = catalog_.column(name.table, name.column);
    if (state_.converts()) {
      return has_twin(state_, name) || is_finished(column) ? Strings()
                                                           : engine_.add_conversion(state_, column);
    }
    Parent* parent =
        origin_of(state_, {reference.parent, old_key(catalog_, state_, reference.parent)->name})
            .first;
    const auto [owner, link] = origin_of(state_, name);
    if (owner && !link) {
      return {shown(name.table, name.column) +
              " is a key that gets UUIDs of its own: to make it a link, begin with this "
              "--references, after `rollback` if need be"};
    }
    const bool known = std::ranges::any_of(parent->links, [&](const Link& other) {
      return other.table == name.table && other.column == name.column &&
             other.type_value == reference.type_value;
    });
    if (!known && link &&
        (link->type_value.empty() || reference.type_value.empty() ||
         follows_type(name, reference.type_value))) {
      return {shown(name.table, name.column) + " is a link to " + shown(owner->table) + " already"};
    }
    return known ? Strings()
                 : add_link(catalog_, state_, *parent,
                            {.table = name.table,
                             .column = name.column,
                             .type_column = reference.type_column,
                             .type_value = reference.type_value});
  }

  bool follows_type(const ColumnName& name, const std::string& type) const {
    return std::ranges::any_of(state_.parents, [&](const Parent& parent) {
      return std::ranges::any_of(parent.links, [&](const Link& link) {
        return link.table == name.table && link.column == name.column && link.type_value == type;
      });
    });
  }

  Strings check_new_tables() {
    Strings reasons;
    for (const TableName& table : state_.tables()) {
      const std::size_t twins = state_.twins_in(table).size();
      if (std::exchange(checked_[table], twins) == twins) {
        continue;
      }
      append(reasons, engine_.check_table(state_, table));
      // Each would copy, rename or publish columns that the other is changing.
      for (const State& other : others_) {
        if (other.stage != Stage::contracted &&
            (other.keep_names || state_.keep_names || !engine_.shares_tables()) &&
            contains(other.tables(), table)) {
          reasons.push_back(shown(table) + " is part of the migration of " + shown(other.chosen) +
                            ": finish that, or roll it back and migrate the tables together");
        }
      }
    }
    return reasons;
  }

  const LiveSchema& catalog_;
  const Surveyor& engine_;
  State& state_;
  const std::vector<State>& others_;
  /// How many twins each table had when it was checked: one more may stand in the way.
  std::map<TableName, std::size_t> checked_;
  TableNames set_aside_;
};

}  // namespace

std::vector<PassedOver> survey(const LiveSchema& catalog, const Surveyor& engine, State& state,
                               const TableNames& named, const std::vector<State>& others) {
  Survey survey(catalog, engine, state, others);
  if (state.stage == Stage::absent) {
    survey.begin(named);
  }
  survey.complete();
  return survey.passed_over;
}

}  // namespace idmill::db::migrate
