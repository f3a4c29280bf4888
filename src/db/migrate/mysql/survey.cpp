#include "db/migrate/mysql/survey.hpp"

#include <algorithm>

#include "db/migrate/mysql/copy/copy.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/limits.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/rekey/room.hpp"
#include "db/migrate/mysql/retype/mover.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/survey/columns.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// `before` is the state as it was stored. The indexes are copied for an integer that will go.
Strings kept_integer_faults(const Catalog& catalog, const Migration& before,
                            const Migration& migration) {
  Strings faults;
  for (const TableName& name : migration.tables()) {
    const Table& table = catalog.table(name);
    const Index* key = table.primary_index() ? table.primary_index() : implicit_key(table);
    for (const auto& [integer, twin] : migration.twins_in(name)) {
      if (migration.replaced_in(name).contains(integer)) {
        continue;
      }
      if (before.replaced_in(name).contains(integer)) {
        faults.push_back(shown(name, integer) +
                         " has rows of a new type: follow that too, or `rollback` and begin again");
      } else if (key != nullptr && contains(key->uses, table.find(integer))) {
        faults.push_back(
            shown(name, integer) +
            " is in the primary key, so it cannot stay for some rows alone: follow every type");
      }
    }
  }
  return faults;
}

/// `contract` would show the twin, and so change `SELECT *` and any INSERT without a column list.
Strings invisible_integers(const Migration& migration, const Table& table) {
  Strings reasons;
  for (const auto& [integer, twin] : migration.twins_in(table.table_name())) {
    const Column* column = table.find(integer);
    if (column != nullptr && column->invisible && table.find(twin) == nullptr) {
      reasons.push_back(shown(table.table_name(), integer) +
                        " is invisible, as a key that the server generated is: if it is an id of "
                        "yours, make it visible first");
    }
  }
  return reasons;
}

/// Such a twin outlasts the migration, under the name that it has.
Strings unnamed_twins(const Migration& migration) {
  Strings faults;
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& link : parent.links) {
      if (link.keeps_integer && !link.expanded && link.twin.find("idmill_") != std::string::npos) {
        add_once(faults, shown(link.table, link.column) +
                             " stays for other types, so its twin needs a name of its own, and the "
                             "usual one is in use: choose another --column. Types that are "
                             "migrated apart cannot share a twin here");
      }
    }
  }
  return faults;
}

void require_no_cluster(Session& session) {
  const Rows size = session.read("cluster_size");
  if (!size.empty() && size[0][1].integer() > 0) {
    refuse(
        Code::unsupported_server,
        "this server is part of a Galera cluster, where each index build or rebuild holds up the "
        "writes to every table. Migrate a copy outside the cluster");
  }
}

/// The privileges in those of the user's grants that have this text, between commas.
std::string granted_on(Session& session, std::string_view scope) {
  std::string granted;
  for (const Row& row : session.scan("SHOW GRANTS")) {
    const std::string& grant = row[0].text();
    if (grant.find(scope) != std::string::npos) {
      granted += "," + grant.substr(6, grant.find(" ON ") - 6) + ",";
    }
  }
  return granted;
}

/// MySQL leaves out the space after a comma in some grants.
bool is_granted(const std::string& granted, const std::string& privilege) {
  return std::ranges::any_of(
      Strings{",ALL PRIVILEGES,", ", " + privilege + ",", "," + privilege + ","},
      [&](const auto& form) { return granted.find(form) != std::string::npos; });
}

class MysqlSurveyor final : public Surveyor {
 public:
  explicit MysqlSurveyor(const Catalog& catalog) : catalog_(catalog), session_(catalog.session) {}

  Strings check_chosen(const TableName& table) const override {
    return is_own(table.name) ? Strings{"it is idmill's own"} : Strings();
  }

  Strings check_key(const Column& key) const override {
    return key.default_value.starts_with("nextval(") && catalog_.options.kind < Target::bigint
               ? Strings{"a sequence numbers its key, and its default cannot be changed online"}
               : Strings();
  }

  /// The names of the triggers and of the copied indexes do not tell two migrations apart.
  bool shares_tables() const override { return false; }

  Strings check_rights(const Migration& migration) const override {
    if (migration.chosen.empty()) {
      return {};
    }
    Strings reasons = lacking_privileges(migration);
    for (const Unread& unread : catalog_.schema.unread) {
      reasons.push_back("a link could be missed: " + unread.reason);
    }
    for (const TableName& name : migration.is_rekey() ? migration.tables() : TableNames()) {
      const Table& table = catalog_.table(name);
      for (const auto& [integer, twin] : migration.twins_in(name)) {
        if (const std::string found = catalog_.column_named(table, quote(twin)); found != twin) {
          reasons.push_back(shown(name, found) + " exists: choose another --column");
        }
      }
    }
    return reasons;
  }

  Strings check_adopted(const Parent& parent) const override {
    if (parent.binary && catalog_.column(parent.table, parent.id).holds != schema::Holds::bytes) {
      return {shown(parent.table, parent.id) + " is a UUID, which --binary cannot adopt"};
    }
    return rows_at_fault(parent, session_.read("repeated_ids", bindings_of(catalog_, parent)).at(0),
                         shown(parent.table, parent.id) + " has repeated values");
  }

  Strings read_time(Parent& parent, const Column& time) const override {
    if (time.base_type == "timestamp") {
      return {};
    }
    const std::string name = shown(parent.table, time.name);
    if (time.base_type != "datetime" && time.base_type != "date") {
      return {name + " is " + time.type + ", not a timestamp, datetime or date"};
    }
    parent.time_zone = required_zone(catalog_, time);
    const Bindings bindings = bindings_of(catalog_, parent) + time_bindings(parent, "c");
    Strings reasons = times_at_fault(parent, session_.read("times_out_of_range", bindings).at(0));
    if (parent.time_zone != "UTC") {
      append(reasons,
             rows_at_fault(parent, session_.read("times_beyond_zones", bindings).at(0),
                           name + " has times that are too late for the server to read in a zone"));
    }
    return reasons;
  }

  Strings add_conversion(Migration& migration, const Column& column) const override {
    const TableName table = column.table->table_name();
    migration.retype().conversions.push_back(
        {.table = table, .column = column.name, .twin = column.name, .type = column.type});
    if (!is_plain_integer(column)) {
      return {not_an_integer(column)};
    }
    return column.generated ? Strings{shown(table, column.name) + " is generated"} : Strings();
  }

  std::string remark_on_finished(const Column& /*key*/) const override { return {}; }

 private:
  Strings lacking_privileges(const Migration& migration) const {
    Strings reasons = lacking_on_database(session_, needed_privileges(session_, migration));
    const Row log = session_.read("binary_log").at(0);
    if (log[0].boolean() && !log[2].boolean() && !has_on_server(session_, {"SUPER"})) {
      reasons.emplace_back(
          "with a binary log, a trigger needs SUPER or log_bin_trust_function_creators = 1. "
          "A managed service has that setting among its parameters or flags");
    }
    return reasons;
  }

  const Catalog& catalog_;
  Session& session_;
};

}  // namespace

Strings Catalog::obstacles_to_twins(const Migration& migration, const TableName& name) const {
  if (!migration.is_rekey()) {
    return obstacles_in_table(*this, {name});
  }
  Strings reasons;
  for (const Row& row : outside_keys()) {
    if (row[0].text() == name.name && contains(migration.chosen, name)) {
      add_once(reasons, shown(TableName{row[1].text(), row[2].text()}) + " refers to " +
                            shown(name) + " from another database");
    }
  }
  append(reasons, limits_of(*this, migration, name));
  append(reasons, lack_of_room(*this, migration, table(name)));
  append(reasons, invisible_integers(migration, table(name)));
  return reasons;
}

Strings needed_privileges(const Session& session, const Migration& migration) {
  Strings privileges{"SELECT", "INSERT", "UPDATE",     "DELETE",  "CREATE",
                     "DROP",   "ALTER",  "REFERENCES", "TRIGGER", "CREATE TEMPORARY TABLES"};
  if (!migration.is_rekey()) {
    append(privileges, copy_privileges());
  } else if (migration.keeps_names()) {
    append(privileges, {"LOCK TABLES", "CREATE ROUTINE", "ALTER ROUTINE", "EXECUTE"});
  } else if (!session.is_mariadb() &&
             (migration.guard_triggers || session.options().guard_triggers)) {
    privileges.emplace_back("LOCK TABLES");
  }
  return privileges;
}

Section privileges_section(Session& session, const Migration& migration) {
  return {
      "Privileges",
      {join(needed_privileges(session, migration), ", ") + " on " + shown(session.database()) + ".",
       "With a binary log, triggers also need SUPER or, on a managed service, "
       "log_bin_trust_function_creators = 1.",
       "The triggers run as " + session.connection().query_value("SELECT CURRENT_USER()").text() +
           ", who must keep these until the end."}};
}

// Only those that no grant has, on anything: a grant may name the database by a pattern.
Strings lacking_on_database(Session& session, Strings privileges) {
  const std::string anywhere = granted_on(session, " ON ");
  std::erase_if(privileges, [&](const std::string& one) { return is_granted(anywhere, one); });
  if (privileges.empty()) {
    return {};
  }
  return {"this user lacks " + join(privileges, ", ") + " on " + shown(session.database())};
}

Strings privileges_of(Session& session, const std::string& user) {
  Strings privileges;
  for (const std::string_view list : {"global_grants", "database_grants"}) {
    for (const Row& row : session.read(list)) {
      std::string grantee = row[0].text();
      std::erase(grantee, '\'');
      if (grantee == user) {
        privileges.push_back(row[1].text());
      }
    }
  }
  return privileges;
}

// MariaDB runs a trigger without its definer's roles, and fails the write that fires it.
Strings lacking_in_triggers(Session& session) {
  const Row self = session.scan("SELECT CURRENT_USER(), CURRENT_ROLE()").at(0);
  if (!session.is_mariadb() || self[1].is_null()) {
    return {};
  }
  const Strings own = privileges_of(session, self[0].text());
  const std::string anywhere = granted_on(session, " ON ");
  Strings lacking{"SELECT", "INSERT", "UPDATE", "DELETE", "TRIGGER"};
  std::erase_if(lacking, [&](const std::string& one) {
    return contains(own, one) || !is_granted(anywhere, one);
  });
  if (lacking.empty()) {
    return {};
  }
  return {"MariaDB runs a trigger without its definer's roles, so your writes would fail: grant " +
          join(lacking, ", ") + " on " + shown(session.database()) + " to " + self[0].text() +
          " directly"};
}

bool has_on_server(Session& session, const Strings& privileges) {
  const std::string granted = granted_on(session, " ON *.* ");
  return std::ranges::any_of(privileges, [&](const auto& one) { return is_granted(granted, one); });
}

void require_safe_settings(Session& session) {
  if (const std::string allowed = session.setting("innodb_instant_alter_column_allowed");
      !allowed.empty() && allowed != "add_drop_reorder") {
    refuse(Code::unsupported_server, "innodb_instant_alter_column_allowed is " + allowed +
                                         ", so no twin can be added or integer dropped instantly: "
                                         "set it to add_drop_reorder");
  }
  const Row log = session.read("binary_log").at(0);
  if (log[0].boolean() && log[1].text() == "STATEMENT") {
    refuse(Code::unsupported_server,
           "binlog_format is STATEMENT, so a replica would make other ids: set it to ROW or MIXED");
  }
  refuse_if_any(Code::unsupported_server, "cannot migrate as this user",
                lacking_in_triggers(session));
}

std::vector<PassedOver> survey(const Catalog& catalog, Migration& migration,
                               const TableNames& named, const std::vector<Migration>& others) {
  if (migration.kind == Target::uuid) {
    refuse(Code::unsupported_server,
           std::string("--kind uuid is for PostgreSQL. Here a table changes type by copy, ") +
               (catalog.session.is_mariadb()
                    ? "and the two sides are matched by their keys, which as text and as UUID have "
                      "neither one order nor one spelling"
                    : "and no statement takes both text and BINARY(16), so the application would "
                      "have to change in the instant of the swap"));
  }
  if (migration.stage == Stage::absent) {
    require_no_cluster(catalog.session);
  }
  if (migration.stage == Stage::absent && migration.kind == Target::v7) {
    migration.rekey().undated_time =
        catalog.connection.query_value(fill("SELECT {present_millisecond} - 1", {})).integer();
  }
  const Migration before = migration;
  std::vector<PassedOver> passed_over =
      migrate::survey(catalog, MysqlSurveyor(catalog), migration, named, others);
  if (!migration.is_rekey()) {
    refuse_if_any(Code::unsupported_schema, "cannot migrate " + shown(migration.chosen),
                  obstacles_to_copy(catalog, shapes_of(catalog, migration, true)));
    return passed_over;
  }
  Strings faults = kept_integer_faults(catalog, before, migration);
  append(faults, unnamed_twins(migration));
  append(faults, obstacles_to_rebuilds(catalog, migration));
  refuse_if_any(Code::unsupported_schema, "cannot migrate " + shown(migration.chosen), faults);
  return passed_over;
}

}  // namespace idmill::db::migrate::mysql
