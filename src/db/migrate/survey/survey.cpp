#include "db/migrate/survey/survey.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "db/migrate/model/names.hpp"
#include "db/migrate/survey/twin_chooser.hpp"

namespace idmill::db::migrate {
namespace {

class Survey {
 public:
  Survey(const LiveSchema& catalog, const Surveyor& engine, Migration& migration,
         const std::vector<Migration>& others)
      : catalog_(catalog),
        engine_(engine),
        migration_(migration),
        others_(others),
        chooser_(
            (migration.is_rekey() ? rekey_chooser : retype_chooser)(catalog, engine, migration)) {}

  void begin(TableNames pending) {
    require_time_column(pending);
    const std::string headline = "cannot migrate " + shown(pending);
    chooser_->begin(pending);
    Strings reasons;
    while (!pending.empty()) {
      // A key that is also a link comes after the key that it refers to.
      auto next = std::ranges::find_if(pending, [&](const TableName& table) {
        return !refers_to_any(catalog_, table, pending);
      });
      const TableName table = next == pending.end() ? pending[0] : *next;
      std::erase(pending, table);
      append(reasons, choose(table));
    }
    refuse_if_any(Code::unsupported_schema, headline, reasons);
  }

  /// Adds the links that the migration lacks.
  void complete() {
    Strings reasons = chooser_->add_references();
    append(reasons, follow_keys());
    append(reasons, check_new_tables());
    const std::string headline = "cannot migrate " + shown(migration_.chosen);
    refuse_if_any(Code::unsupported_schema, headline, reasons);
    chooser_->finish();
    refuse_if_any(Code::unsupported_schema, headline, engine_.check_rights(migration_));
  }

  std::vector<PassedOver> passed_over;

 private:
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

  /// Why the table can have no migration of its own; empty if it can.
  std::string unfit(const TableName& name) const {
    if (const Strings reasons = engine_.check_chosen(name); !reasons.empty()) {
      return join(reasons, "; ");
    }
    const Table& table = catalog_.table(name);
    const Column* key = key_of(catalog_, name);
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
    const bool fits = can_change(migration_, *key);
    if (!fits && !is_finished(migration_, *key)) {
      return "its primary key is " + key->type + ", not " +
             (migration_.kind == Target::uuid ? "text" : "smallint, integer or bigint");
    }
    const std::string reason =
        catalog_.options.all && fits ? chooser_->reason_to_pass_over(*key) : "";
    return reason.empty() ? join(engine_.check_key(*key), "; ") : reason;
  }

  /// The column that a retype's --column names, unless that is the key.
  const Column* named_link(const TableName& name) const {
    if (migration_.is_rekey() || !catalog_.options.column || !engine_.check_chosen(name).empty()) {
      return nullptr;
    }
    const std::string spelling = catalog_.options.column.value_or("");
    const Column& column =
        catalog_.column(name, catalog_.column_named(catalog_.table(name), spelling));
    return &column == key_of(catalog_, name) ? nullptr : &column;
  }

  /// Whether the table has no key that the migration could be meant for.
  bool has_no_key_to_change(const TableName& name) const {
    const Column* key = key_of(catalog_, name);
    return engine_.check_chosen(name).empty() &&
           (key == nullptr || !can_change(migration_, *key) || is_finished(migration_, *key));
  }

  /// Under --all, a table that cannot be migrated is passed over, and is no reason to refuse.
  Strings choose(const TableName& table) {
    if (const Column* link = named_link(table)) {
      return choose_for_link(*link);
    }
    const Column* key = key_of(catalog_, table);
    const std::vector<const Column*> links = chooser_->own_links(table);
    if (key != nullptr && migration_.has_twin({table, key->name})) {
      migration_.chosen.push_back(table);
      return add_own_links(links);
    }
    const std::string why = unfit(table);
    if (!why.empty() && !links.empty() && has_no_key_to_change(table)) {
      migration_.chosen.push_back(table);
      return add_own_links(links);
    }
    const Migration before = migration_;
    const auto checked_before = checked_;
    Strings reasons = why.empty() ? add_table(*key) : Strings{why};
    append(reasons, why.empty() ? add_own_links(links) : Strings());
    const bool idle = reasons.empty() && is_finished(migration_, *key) &&
                      checked_ == checked_before &&
                      !(before.chosen.empty() && chooser_->has_references_to_change());
    if (!idle && reasons.empty()) {
      return {};
    }
    migration_ = before;
    checked_ = checked_before;
    if (idle || catalog_.options.all) {
      passed_over.push_back({table, idle ? already(*key) : join(reasons, "; ")});
      return {};
    }
    if (!why.empty()) {
      reasons[0] = (catalog_.options.tables.size() > 1 ? shown(table) + ": " : "") + why +
                   (has_no_key_to_change(table) ? column_hint(table) : "");
    }
    return reasons;
  }

  Strings choose_for_link(const Column& link) {
    const TableName table = link.table->table_name();
    if (is_finished(migration_, link)) {
      passed_over.push_back({table, shown(link.name) + " is " + link.type + " already"});
      return {};
    }
    migration_.chosen.push_back(table);
    return add_own_links({&link});
  }

  /// Empty unless a retype could change another column of the table.
  std::string column_hint(const TableName& name) const {
    const auto is_left = [&](const Column& column) {
      return can_change(migration_, column) && !is_finished(migration_, column);
    };
    return !migration_.is_rekey() && !catalog_.options.all &&
                   std::ranges::any_of(catalog_.table(name).columns, is_left)
               ? "; to change one of its other columns, give --column"
               : "";
  }

  std::string already(const Column& key) const {
    return "its primary key is " + key.type + " already" + engine_.remark_on_finished(key) +
           column_hint(key.table->table_name());
  }

  Strings add_table(const Column& key) {
    migration_.chosen.push_back(key.table->table_name());
    Strings reasons = is_finished(migration_, key) ? Strings() : chooser_->add_key(key);
    append(reasons, follow_keys());
    append(reasons, check_new_tables());
    return reasons;
  }

  Strings add_own_links(const std::vector<const Column*>& links) {
    Strings reasons;
    for (const Column* link : links) {
      if (!migration_.has_twin({link->table->table_name(), link->name})) {
        append(reasons, chooser_->add_own_link(*link));
        append(reasons, follow_keys());
        append(reasons, check_new_tables());
      }
    }
    return reasons;
  }

  Strings follow(const Edge& edge) {
    if (!catalog_.schema.find(edge.child.table, edge.child.column)) {
      return {"a table below " + shown(edge.child.table) + " has the link " +
              shown(edge.child.column) + " of its own, and not by inheritance"};
    }
    return chooser_->add_child(edge);
  }

  /// Follows foreign keys from the keys to their links, and on from those.
  Strings follow_keys() {
    Strings reasons;
    for (bool grew = true; std::exchange(grew, false);) {
      for (const Edge& edge : edges_into(catalog_, migration_)) {
        if (migration_.has_twin(edge.child)) {
          continue;
        }
        for (const std::string& reason : follow(edge)) {
          add_once(reasons, reason);
        }
        grew = grew || migration_.has_twin(edge.child);
      }
    }
    append(reasons, chooser_->conflicts());
    return reasons;
  }

  Strings check_new_tables() {
    Strings reasons;
    for (const TableName& table : migration_.tables()) {
      const std::size_t twins = migration_.twins_in(table).size();
      if (std::exchange(checked_[table], twins) == twins) {
        continue;
      }
      append(reasons, catalog_.obstacles_to_twins(migration_, table));
      // Each would copy, rename or publish columns that the other is changing.
      for (const Migration& other : others_) {
        if (other.stage != Stage::contracted &&
            (other.keeps_names() || migration_.keeps_names() || !engine_.shares_tables()) &&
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
  Migration& migration_;
  const std::vector<Migration>& others_;
  std::unique_ptr<TwinChooser> chooser_;
  /// How many twins each table had when it was last checked. With one more, it is checked again.
  std::map<TableName, std::size_t> checked_;
};

}  // namespace

bool refers_to_any(const LiveSchema& catalog, const TableName& name, const TableNames& tables) {
  const Column* key = key_of(catalog, name);
  return key != nullptr && std::ranges::any_of(key->parents, [&](const Column* target) {
           return target->table != key->table && contains(tables, target->table->table_name());
         });
}

std::vector<PassedOver> survey(const LiveSchema& catalog, const Surveyor& engine,
                               Migration& migration, const TableNames& named,
                               const std::vector<Migration>& others) {
  Survey survey(catalog, engine, migration, others);
  if (migration.stage == Stage::absent) {
    survey.begin(named);
  }
  survey.complete();
  return survey.passed_over;
}

}  // namespace idmill::db::migrate
