#include "db/migrate/postgresql/object_names.hpp"

#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// The links of a polymorphic column share one twin.
std::string link_trigger(const std::string& prefix, const Link& link) {
  return fit(prefix + link.twin, link.type_column.empty() ? "" : " " + digest(link.type_value));
}

std::string mint_trigger(const Parent& parent) { return fit("~idmill 1 " + parent.id); }
std::string mint_insert_trigger(const Parent& parent) { return fit("~idmill 1+ " + parent.id); }
std::string relink_trigger(const Parent& parent) { return fit("IDMILL 1 " + parent.id); }
std::string sync_trigger(const Link& link) { return link_trigger("~idmill 2 ", link); }
std::string sync_insert_trigger(const Link& link) { return link_trigger("~idmill 2+ ", link); }
std::string early_trigger(const Link& link) { return link_trigger("IDMILL 2 ", link); }
std::string late_trigger(const Link& link) { return link_trigger("~idmill 3 ", link); }
std::string convert_trigger(const Conversion& each) { return fit("~idmill 5 " + each.column); }

}  // namespace

TableName next_view(const TableName& table) {
  return {table.schema == "public" ? "idmill_next" : fit("idmill_next_" + table.schema),
          table.name};
}

TableName owned_view(const TableName& table) {
  return {table.schema == "public" ? "idmill_owned" : fit("idmill_owned_" + table.schema),
          table.name};
}

std::string migration_tag(const Migration& migration) {
  return digest(quote(migration.chosen.at(0)));
}

std::string scratch_prefix(const Migration& migration) {
  return "idmill_" + migration_tag(migration) + "_";
}

std::string scratch_name(const Migration& migration, const TableName& table,
                         std::string_view what) {
  return scratch_prefix(migration) + digest(quote(table) + std::string(what));
}

std::string uuid_index_name(const TableName& table, std::string_view column) {
  return fit(table.name + "_" + std::string(column), "_idmill_idx");
}

std::string uuid_key_name(const Parent& parent) {
  return fit(parent.table.name + "_" + parent.id, "_pkey");
}

std::string uuid_foreign_key_name(const TableName& table, const Strings& twins,
                                  std::string_view distinction) {
  return fit(table.name + "_" + join(twins, "_"),
             (distinction.empty() ? "" : "_" + digest(distinction)) + "_fkey");
}

Bindings first_triggers(const Link& link) {
  return {{"integer_named_trigger", link_trigger("!idmill 1 ", link)},
          {"twin_named_trigger", link_trigger("!idmill 1+ ", link)},
          {"first_update_trigger", link_trigger("!idmill 2 ", link)},
          {"first_insert_trigger", link_trigger("!idmill 2+ ", link)}};
}

bool has_late_trigger(const Link& link) { return link.timing == Timing::deferrable; }

std::map<TableName, Strings> needed_triggers(const Migration& migration) {
  std::map<TableName, Strings> triggers;
  if (!migration.is_rekey()) {
    for (const Conversion& conversion : migration.retype().conversions) {
      if (!conversion.in_place) {
        triggers[conversion.table].push_back(convert_trigger(conversion));
      }
    }
    return triggers;
  }
  for (const Parent& parent : migration.rekey().parents) {
    triggers[parent.table].push_back(mint_trigger(parent));
    if (!parent.links.empty()) {
      triggers[parent.table].push_back(relink_trigger(parent));
    }
    for (const Link& link : parent.links) {
      append(triggers[link.table], {sync_trigger(link), early_trigger(link)});
      if (has_late_trigger(link)) {
        triggers[link.table].push_back(late_trigger(link));
      }
    }
  }
  return triggers;
}

std::map<TableName, Strings> own_triggers(const Migration& migration) {
  std::map<TableName, Strings> triggers = needed_triggers(migration);
  if (!migration.is_rekey()) {
    return triggers;
  }
  for (const Parent& parent : migration.rekey().parents) {
    triggers[parent.table].push_back(mint_insert_trigger(parent));
    for (const Link& link : parent.links) {
      append(triggers[link.table], {sync_insert_trigger(link), late_trigger(link)});
      append(triggers[link.table], each(first_triggers(link), &Bindings::value_type::second));
    }
  }
  return triggers;
}

Bindings bindings_of(const Parent& parent) {
  return {{"map_id", quote(map_id(parent))},
          {"parent", quote(parent.table)},
          {"key", quote(parent.key)},
          {"id", quote(parent.id)},
          {"map", quote(map_table(parent))},
          {"map_key", quote(fit(map_table(parent).name, "_pkey"))},
          {"order", quote(order_table(parent))},
          {"minted", literal("idmill.minted_" + digest(quote(parent.table)) + "_")},
          {"mint", quote(own_object(parent.table, "_mint"))},
          {"relink", quote(own_object(parent.table, "_relink"))},
          {"remember", quote(own_object(parent.table, "_remember"))},
          {"mint_trigger", quote(mint_trigger(parent))},
          {"mint_insert_trigger", quote(mint_insert_trigger(parent))},
          {"relink_trigger", quote(relink_trigger(parent))},
          {"remember_trigger", quote(fit("~idmill 4 " + parent.id))}};
}

Bindings bindings_of(const Parent& parent, const Link& link) {
  const std::string tag = digest(quote(link.table) + link.column + link.type_value);
  const std::string is_ours = link.type_column.empty() ? "true"
                                                       : "c." + quote(link.type_column) +
                                                             "::text = " + literal(link.type_value);
  return bindings_of(parent) +
         Bindings{{"child", quote(link.table)},
                  {"old", quote(link.column)},
                  {"twin", quote(link.twin)},
                  {"is_ours", is_ours},
                  {"sync", quote(own_object(parent.table, "_sync_" + tag))},
                  {"settle", quote(own_object(parent.table, "_settle_" + tag))},
                  {"sync_trigger", quote(sync_trigger(link))},
                  {"sync_insert_trigger", quote(sync_insert_trigger(link))},
                  {"link_setting", literal("idmill.wait_" + tag)},
                  {"early_trigger", quote(early_trigger(link))},
                  {"late_trigger", quote(late_trigger(link))}};
}

Bindings bindings_of(const Conversion& conversion) {
  const TableName function = own_object(conversion.table, "_convert_" + digest(conversion.column));
  return {{"child", quote(conversion.table)},
          {"old", quote(conversion.column)},
          {"twin", quote(conversion.twin)},
          {"convert", quote(function)},
          {"convert_trigger", quote(convert_trigger(conversion))}};
}

}  // namespace idmill::db::migrate::postgresql
