#include "db/migrate/mysql/copy/rows.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "db/migrate/model/names.hpp"
#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql::copying {
namespace {

using Columns = std::vector<const Column*>;

struct MirroredEvent {
  std::string_view keyword;
  std::string_view write;
  bool schema::Trigger::* fires;
};

/// In the order in which they are added: no row reaches the shadow until its changes will too.
constexpr auto mirrored_events = std::to_array<MirroredEvent>({
    {"DELETE", "mirror_delete", &schema::Trigger::on_delete},
    {"UPDATE", "mirror_update", &schema::Trigger::on_update},
    {"INSERT", "mirror_insert", &schema::Trigger::on_insert},
});

Columns copied_columns(const Table& table, const Shape& shape) {
  Columns columns;
  for (const Column& column : table.columns) {
    if (!column.generated && !contains(shape.dropped, column.name)) {
      columns.push_back(&column);
    }
  }
  return columns;
}

/// The server computes their values anew for a copy, and not as the session that wrote them did.
Columns computed_columns(const Table& table, const Shape& shape) {
  Columns columns;
  for (const Column& column : table.columns) {
    if (column.generated && !is_virtual(column) && !contains(shape.dropped, column.name)) {
      columns.push_back(&column);
    }
  }
  return columns;
}

/// Fills the pattern in for each column.
std::string for_columns(const Columns& columns, std::string_view pattern,
                        std::string_view separator = ", ") {
  return join(each(columns, [&](const Column* one) { return fill(pattern, {{"name", one->sql}}); }),
              separator);
}

std::string_view sameness(const Column& column) {
  if (!column.collation.empty() || column.base_type == "json") {
    return "CAST({left} AS BINARY) <=> CAST({right} AS BINARY)";
  }
  // In a trigger, MariaDB's <=> is false for a TIMESTAMP that is zero or has a fraction.
  return column.base_type == "timestamp"
             ? "IFNULL({left} = {right}, {left} IS NULL AND {right} IS NULL)"
             : "{left} <=> {right}";
}

/// That two rows are equal byte for byte. `left` and `right` are prefixes, such as "c.".
std::string same_values(const Columns& columns, const std::string& left, const std::string& right) {
  const auto same = [&](const Column* column) {
    return fill(sameness(*column), {{"left", left + column->sql}, {"right", right + column->sql}});
  };
  return join(each(columns, same), " AND ");
}

Bindings row_bindings(const Table& table, const Shape& shape) {
  const Columns columns = copied_columns(table, shape);
  Bindings bindings{{"live", quote(shape.table)},
                    {"shadow", quote(shadow_of(shape.table))},
                    {"title", literal(shown(shape.table))},
                    {"columns", for_columns(columns, "{name}")},
                    {"old_values", for_columns(columns, "OLD.{name}")},
                    {"new_values", for_columns(columns, "NEW.{name}")},
                    {"assignments", for_columns(columns, "{name} = NEW.{name}")}};
  Columns stored = columns;
  append(stored, computed_columns(table, shape));
  const Index* key = row_key(table, shape);
  if (!key) {
    const std::string values = for_columns(stored, "IFNULL(HEX(CAST({name} AS BINARY)), '-')");
    return bindings + Bindings{{"is_old", same_values(columns, "", "OLD.")},
                               {"limit", " LIMIT 1"},
                               {"digest", "SHA2(CONCAT_WS(',', " + values + "), 256)"}};
  }
  const std::string same_key = for_columns(key->columns, "o.{name} = c.{name}", " AND ");
  return bindings + Bindings{{"is_old", for_columns(key->columns, "{name} = OLD.{name}", " AND ")},
                             {"limit", ""},
                             {"has_old_values", same_values(columns, "", "OLD.")},
                             {"key", for_columns(key->columns, "{name}")},
                             {"first_key", key->columns[0]->sql},
                             {"same_key", same_key},
                             {"same_row", same_key + " AND " + same_values(stored, "o.", "c.")},
                             {"source", table.sql + " c FORCE INDEX (" + quote(key->name) + ")"}};
}

std::string mirrored_writes(const Session& session, const MirroredEvent& event, Bindings bindings) {
  const bool has_key = bindings.contains("key");
  std::string writes = statement(event.write, bindings);
  if (has_key && event.keyword != "INSERT") {
    writes.insert(0, statement("mirror_missing", bindings) + "\n");
  }
  if (event.keyword != "UPDATE" || !session.is_mariadb()) {
    return writes;
  }
  bindings["old_is_gone"] =
      statement(has_key ? "keyed_row_is_gone" : "keyless_row_is_gone", bindings);
  bindings["writes"] = writes;
  return statement("unless_ignored", bindings);
}

/// A trigger of the user's may write a child of the row, whose copy needs the row's copy.
std::string before_users_triggers(const Table& table, const MirroredEvent& event) {
  const auto first = std::ranges::find_if(table.triggers, [&](const schema::Trigger& trigger) {
    return !trigger.before && trigger.*event.fires && !is_of_copy(trigger.name);
  });
  return first == table.triggers.end() ? "" : " PRECEDES " + quote(first->name);
}

}  // namespace

const Index* row_key(const Table& table, const Shape& shape) {
  const auto will_do = [&](const Index& index) {
    const bool whole = std::ranges::all_of(index.columns, [&](const Column* column) {
      return column != nullptr && !column->nullable && !column->generated &&
             !contains(shape.dropped, column->name);
    });
    return whole && index.unique && index.ordered && can_bound(index.columns[0]) &&
           (shape.key.empty() || each(index.columns, &Column::name) == shape.key);
  };
  if (const Index* primary = table.primary_index(); primary != nullptr && will_do(*primary)) {
    return primary;
  }
  const auto found = std::ranges::find_if(table.indexes, will_do);
  return found == table.indexes.end() ? nullptr : &*found;
}

Strings mirror_names(const TableName& table, bool on_shadow) {
  return each(mirrored_events, [&](const MirroredEvent& event) {
    return part_name(std::string(event.write) + (on_shadow ? "_back" : ""), digest(table.name));
  });
}

void add_mirror(Draft& draft, const Site& site, const Shape& shape, bool on_shadow) {
  const Table& table = draft.catalog.table(shape.table);
  const TableName target = on_shadow ? shadow_of(shape.table) : shape.table;
  const bool needs_utc =
      !draft.session.is_mariadb() && contains(each(table.columns, &Column::base_type), "timestamp");
  // The bodies name no database, so that a dump can be restored under another name.
  Bindings bindings =
      row_bindings(table, shape) +
      Bindings{{"own", quote(shape.table.name)},
               {"other", quote(shadow_of(shape.table).name)},
               {"view", quote(site.view.name)},
               {"hint", needs_utc ? " " + statement("in_utc") : ""},
               {"side", on_shadow ? "1" : "0"},
               {"on_fault",
                on_shadow ? "BEGIN END" : "INSERT INTO " + quote(site.faults.name) + " VALUES ()"}};
  const Strings names = mirror_names(shape.table, on_shadow);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const MirroredEvent& event = mirrored_events.at(i);
    const Object trigger{target, Sort::trigger, names[i]};
    if (draft.has(trigger)) {
      continue;
    }
    bindings["writes"] = mirrored_writes(draft.session, event, bindings);
    const std::string head = join({"CREATE TRIGGER", quote(trigger.name), "AFTER",
                                   std::string(event.keyword), "ON", quote(target.name)},
                                  " ");
    draft.change("repeat each " + std::string(event.keyword) + " of " + shown(target), target,
                 {fill("SET SESSION {copy_mode}", {}),
                  head + " FOR EACH ROW" + (on_shadow ? "" : before_users_triggers(table, event)) +
                      " " + statement("mirror", bindings)},
                 {trigger});
  }
}

void copy_rows(Draft& draft, const Site& site, const Shape& shape, bool mend) {
  const Table& table = draft.catalog.table(shape.table);
  const TableName shadow = shadow_of(shape.table);
  Bindings bindings = row_bindings(table, shape);
  bindings["share"] = draft.session.is_mariadb() ? "LOCK IN SHARE MODE" : "FOR SHARE";
  const Index* key = row_key(table, shape);
  if (!key) {
    site.locked(draft, "copy " + shown(shape.table) + ", which has no key, at once",
                {shape.table, shadow},
                {statement("copy_settings"), "DELETE FROM " + quote(shadow),
                 statement("copy_whole", bindings)});
    return;
  }
  Fill work{.table = shape.table,
            .rows = table.rows.value_or(0),
            .batches = statement(mend ? "find_different" : "find_uncopied", bindings),
            .batch = {statement("copy_settings")},
            .subject = "the copy of " + shown(shape.table),
            .source = bindings.at("source")};
  if (mend) {
    append(work.batch,
           {statement("share_batch", bindings), statement("delete_different", bindings)});
  }
  work.batch.push_back(statement("copy_batch", bindings));
  for (const Column* column : key->columns) {
    if (!can_bound(column)) {
      break;
    }
    work.cursor.push_back("c." + column->sql);
  }
  draft.add((mend ? "mend " : "fill ") + work.subject + ", in batches", work);
}

std::string comparison(const Table& table, const Shape& shape, const std::string& cure) {
  Bindings bindings = row_bindings(table, shape);
  std::string advice = cure.empty() ? "" : ": " + cure;
  if (const Columns computed = computed_columns(table, shape); !computed.empty()) {
    advice += ". If that remains, the copy cannot compute the stored values of " +
              for_columns(computed, "{name}") +
              ", which then depend on the time zone or mode of the session that wrote them";
  }
  bindings["cure"] = literal(advice);
  bindings["counts"] =
      statement(row_key(table, shape) ? "count_by_key" : "count_by_digest", bindings);
  return statement("copy_proof", bindings);
}

std::string emptied(const Table& table, const Shape& shape, const TableName& leader,
                    const TableName& follower) {
  return statement(row_key(table, shape) ? "was_emptied" : "counts_differ",
                   row_bindings(table, shape) +
                       Bindings{{"leader", quote(leader)}, {"follower", quote(follower)}});
}

}  // namespace idmill::db::migrate::mysql::copying
