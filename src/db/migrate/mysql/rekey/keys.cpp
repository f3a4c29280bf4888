#include "db/migrate/mysql/rekey/keys.hpp"

#include <algorithm>
#include <tuple>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

bool has_integer(const Migration& migration, const std::vector<const Column*>& columns) {
  return std::ranges::any_of(columns, [&](const Column* column) {
    return column != nullptr && is_replaced_integer(migration, *column);
  });
}

const Parent* adopter(const Migration& migration, const TableName& table) {
  const Parent* parent = migration.rekey().parent_of(table);
  return parent != nullptr && parent->adopted ? parent : nullptr;
}

/// An adopted column may have a unique index of the user's.
bool needs_new_key(const Migration& migration, const Table& table) {
  const Parent* parent = adopter(migration, table.table_name());
  return parent == nullptr || std::ranges::none_of(table.indexes, [&](const Index& index) {
           return index.unique && !index.primary && !is_own(index.name) &&
                  index.columns == std::vector{table.find(parent->id)};
         });
}

std::string column_list(const Migration& migration, const std::vector<const Column*>& columns,
                        bool final_names) {
  return join(each(columns,
                   [&](const Column* column) {
                     const Twins twins = migration.replaced_in(column->table->table_name());
                     for (const auto& [integer, twin] : twins) {
                       if (column->name == integer || column->name == twin) {
                         return quote(final_names && migration.keeps_names() ? integer : twin);
                       }
                     }
                     return column->sql;
                   }),
              ", ");
}

/// MySQL prints an expression's strings with the character set of the session that last changed it.
Strings words_of_shape(const std::string& shape) {
  const sql::Tokens tokens = mysql_tokens(shape);
  Strings words;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].text.starts_with('_') || tokens[i + 1].kind != sql::Token::Kind::string) {
      words.emplace_back(tokens[i].text);
    }
  }
  return words;
}

/// CREATE TABLE … LIKE copies the unique indexes, but no trigger. With one default for all its
/// rows, IGNORE or REPLACE would leave a single row in such a table.
void give_distinct_defaults(Draft& draft, const TableName& table, const Strings& columns) {
  Strings twins;
  for (const Parent& parent : draft.migration.rekey().parents) {
    if (parent.table == table && !parent.adopted && contains(columns, parent.key)) {
      twins.push_back(parent.id);
    }
    for (const Link& link : parent.links) {
      if (link.table == table && link.not_null && contains(columns, link.column)) {
        add_once(twins, link.twin);
      }
    }
  }
  if (!twins.empty()) {
    const Strings clauses = each(twins, [](const std::string& twin) {
      return "ALTER COLUMN " + quote(twin) + fill(" SET DEFAULT ({distinct_default})", {});
    });
    draft.change("give the unique twins of " + shown(table) + " defaults that differ", table,
                 {alter(table, clauses, Effort::catalog)}, {}, {}, Effort::catalog,
                 "SELECT " + join(each(twins,
                                       [&](const std::string& twin) {
                                         return statement("has_distinct_default",
                                                          catalog_bindings(table, twin));
                                       }),
                                  " AND "));
  }
}

void explain_duplicates(Action& action, const TableName& table) {
  action.on_violation = "a unique index of " + shown(table) +
                        " met a duplicate. The server also reports one that a write only attempted "
                        "meanwhile: run the step again";
}

}  // namespace

std::vector<const Index*> integer_indexes(const Migration& migration, const Table& table) {
  std::vector<const Index*> indexes;
  for (const Index& index : table.indexes) {
    if ((!is_own(index.name) || index.name == old_key_name) &&
        has_integer(migration, index.columns)) {
      indexes.push_back(&index);
    }
  }
  std::ranges::sort(indexes, {}, [&](const Index* index) {
    return table.definition.find(" KEY " + (index->primary ? "(" : quote(index->name)));
  });
  return indexes;
}

const Index* integer_key(const Migration& migration, const Table& table) {
  for (const Index* index : integer_indexes(migration, table)) {
    if (index->primary || index->name == old_key_name) {
      return index;
    }
  }
  return nullptr;
}

std::string name_after_switch(const Index& integer_index) {
  return integer_index.primary ? std::string(old_key_name) : integer_index.name;
}

std::vector<const schema::ForeignKey*> integer_foreign_keys(const Migration& migration,
                                                            const Table& table) {
  std::vector<const schema::ForeignKey*> keys = table.foreign_keys;
  std::erase_if(keys,
                [&](const auto* key) { return !has_integer(migration, key->parent_columns); });
  return keys;
}

std::vector<IndexCopy> index_copies(const Migration& migration, const Table& table) {
  const Twins twins = migration.twins_in(table.table_name());
  const Twins replaced = migration.replaced_in(table.table_name());
  const Index* key = integer_key(migration, table);
  std::vector<IndexCopy> copies;
  for (const Index* index : integer_indexes(migration, table)) {
    if (index != key) {
      copies.push_back({copy_name(index->name), index, shape_of(*index, replaced)});
    } else if (key->primary && needs_new_key(migration, table)) {
      copies.push_back({std::string(new_key_name), index, shape_of(*index, replaced)});
    }
  }
  for (const Index& index : table.indexes) {
    const auto kept = std::ranges::find_if(index.uses, [&](const Column* column) {
      return twins.contains(column->name) && !replaced.contains(column->name);
    });
    if (kept != index.uses.end() && !is_own(index.name) && !index.primary) {
      copies.push_back(
          {fit(std::string(kept_copy_prefix) + index.name + "_" + twins.at((*kept)->name)), &index,
           shape_of(index, twins)});
    }
  }
  return copies;
}

Strings outdated_copies(const Migration& migration, const Table& table) {
  const Strings twins = each(migration.twins_in(table.table_name()), &Twins::value_type::second);
  const std::vector<IndexCopy> wanted = index_copies(migration, table);
  Strings names;
  for (const Index& index : table.indexes) {
    const auto is_it = [&](const IndexCopy& copy) {
      return copy.name == index.name && copy.model->unique == index.unique &&
             words_of_shape(copy.shape) == words_of_shape(shape_of(index));
    };
    const auto is_twin = [&](const Column* column) { return contains(twins, column->name); };
    if (is_own(index.name) && index.name != old_key_name &&
        std::ranges::any_of(index.uses, is_twin) && std::ranges::none_of(wanted, is_it)) {
      names.push_back(index.name);
    }
  }
  return names;
}

bool is_copy_of(const Migration& migration, const schema::ForeignKey& copy,
                const schema::ForeignKey& model) {
  // InnoDB treats NO ACTION as RESTRICT, and prints either.
  const auto effects = [&](const schema::ForeignKey& key) {
    return std::tuple(key.parent, column_list(migration, key.columns, false),
                      column_list(migration, key.parent_columns, false),
                      std::max(key.on_update, schema::Action::restrict),
                      std::max(key.on_delete, schema::Action::restrict));
  };
  return copy.name == copy_name(model.name) && copy.in_sight() && model.in_sight() &&
         effects(copy) == effects(model);
}

void copy_indexes(Draft& draft, const TableName& name) {
  const Table& table = draft.catalog.table(name);
  const bool key_has_moved = draft.has({name, Sort::index, std::string(old_key_name)});
  Strings clauses;
  std::vector<Object> removed;
  if (!contains(draft.refreshed, name)) {
    draft.refreshed.push_back(name);
    for (const std::string& outdated : outdated_copies(draft.migration, table)) {
      clauses.push_back("DROP KEY " + quote(outdated));
      removed.push_back({name, Sort::index, outdated});
    }
  }
  std::vector<Object> made;
  Strings unique_columns;
  for (const IndexCopy& wanted : index_copies(draft.migration, table)) {
    const Object copy{name, Sort::index, wanted.name};
    if ((!draft.has(copy) || contains(removed, copy)) &&
        (wanted.name != new_key_name || !key_has_moved)) {
      clauses.push_back((wanted.model->unique ? "ADD UNIQUE KEY " : "ADD KEY ") + quote(copy.name) +
                        " " + wanted.shape);
      made.push_back(copy);
      append(unique_columns,
             wanted.model->unique ? each(wanted.model->uses, &Column::name) : Strings());
    }
  }
  give_distinct_defaults(draft, name, unique_columns);
  if (!clauses.empty()) {
    // No name tells whether an index has been replaced. A new plan does.
    explain_duplicates(draft.change("index the twins of " + shown(name), name,
                                    {alter(name, clauses, Effort::index)}, made, removed,
                                    Effort::index, removed.empty() ? "" : "SELECT FALSE"),
                       name);
  }
}

bool cascades_updates(const schema::ForeignKey& key) {
  return key.on_update == schema::Action::cascade || key.on_update == schema::Action::set_null;
}

bool cascades_past_twins(const Migration& migration, const schema::ForeignKey& key) {
  // A parent keeps its UUID when its integer changes. A link does not.
  const bool refers_to_link =
      std::ranges::any_of(migration.rekey().parents, [&](const Parent& parent) {
        return std::ranges::any_of(parent.links, [&](const Link& link) {
          return link.table == key.parent &&
                 std::ranges::any_of(key.parent_columns, [&](const Column* column) {
                   return column != nullptr && column->name == link.column;
                 });
        });
      });
  return key.on_delete == schema::Action::set_null || (refers_to_link && cascades_updates(key));
}

void copy_foreign_keys(Draft& draft, const TableName& table, bool only_cascading) {
  Strings clauses;
  std::vector<Object> made;
  for (const auto* key : integer_foreign_keys(draft.migration, draft.catalog.table(table))) {
    const Object copy{table, Sort::key, copy_name(key->name)};
    if (!draft.has(copy) && (!only_cascading || cascades_past_twins(draft.migration, *key))) {
      clauses.push_back(add_foreign_key(draft.migration, *key, copy.name));
      made.push_back(copy);
    }
  }
  if (!made.empty()) {
    draft.change("give the twins of " + shown(table) + " foreign keys", table,
                 alter_unchecked(table, clauses), made);
  }
}

void move_key(Draft& draft, const TableName& name, bool to_twins) {
  const Object old_key{name, Sort::index, std::string(old_key_name)};
  const Object new_key{name, Sort::index, std::string(new_key_name)};
  const Table* table = draft.catalog.schema.find(name);
  const Index* key = table ? integer_key(draft.migration, *table) : nullptr;
  if (!key || draft.has(old_key) == to_twins) {
    return;
  }
  const std::string on_integers = shape_of(*key);
  const std::string on_twins = shape_of(*key, draft.migration.replaced_in(name));
  Strings clauses{"DROP PRIMARY KEY", "ADD PRIMARY KEY " + (to_twins ? on_twins : on_integers)};
  const Object& leaving = to_twins ? new_key : old_key;
  const Object& coming = to_twins ? old_key : new_key;
  if (draft.has(leaving)) {
    clauses.push_back("DROP KEY " + quote(leaving.name));
  }
  std::vector<Object> made;
  if (to_twins || needs_new_key(draft.migration, *table)) {
    clauses.push_back("ADD UNIQUE KEY " + quote(coming.name) + " " +
                      (to_twins ? on_integers : on_twins));
    made.push_back(coming);
  }
  if (const Parent* parent = adopter(draft.migration, name); parent && !parent->id_was_not_null) {
    const Column& id = draft.catalog.column(name, parent->id);
    clauses.push_back("MODIFY " + id.sql + " " + definition_of(id, !to_twins));
  }
  rebuild(draft, to_twins ? "move its primary key" : "move its primary key back",
          {.table = name, .clauses = clauses, .key = each(key->columns, &Column::name)}, made,
          {leaving});
}

std::string add_foreign_key(const Migration& migration, const schema::ForeignKey& key,
                            const std::string& name, bool final_names) {
  return "ADD CONSTRAINT " + quote(name) + " FOREIGN KEY (" +
         column_list(migration, key.columns, final_names) + ") REFERENCES " + quote(key.parent) +
         " (" + column_list(migration, key.parent_columns, final_names) + ")" + actions_of(key);
}

Strings alter_unchecked(const TableName& table, const Strings& clauses) {
  return {"SET SESSION foreign_key_checks = 0", alter(table, clauses, Effort::catalog)};
}

}  // namespace idmill::db::migrate::mysql
