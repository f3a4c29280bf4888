#include "db/migrate/postgresql/survey.hpp"

#include "db/migrate/postgresql/filling.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/next_views.hpp"
#include "db/migrate/postgresql/rekey/pass_through.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/retype/conversions.hpp"
#include "db/migrate/postgresql/retype/rewrites.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/survey/columns.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

class PostgresqlSurveyor final : public Surveyor {
 public:
  explicit PostgresqlSurveyor(const Catalog& catalog)
      : catalog_(catalog), session_(catalog.session) {}

  Strings check_chosen(const TableName& table) const override {
    return session_.read_list("table_refusals", {quote(table)});
  }

  Strings check_key(const Column& key) const override {
    return session_.read_list("key_refusals", {key.table->sql});
  }

  bool shares_tables() const override { return true; }

  Strings check_rights(const Migration& migration) const override {
    const std::string owner = catalog_.owner(migration);
    Strings reasons;
    for (const TableName& table : migration.chosen) {
      for (const std::string& why : session_.read_list("owner_refusals", {quote(table), owner})) {
        add_once(reasons, why);
      }
    }
    return reasons;
  }

  Strings check_adopted(const Parent& parent) const override {
    return rows_at_fault(parent,
                         session_.scan(statement("repeated_ids", bindings_of(parent))).at(0),
                         shown(parent.table, parent.id) + " has repeated values");
  }

  Strings read_time(Parent& parent, const Column& time) const override {
    if (time.base_type == "timestamp" || time.base_type == "date") {
      parent.time_zone = required_zone(catalog_, time);
    } else if (time.base_type != "timestamptz") {
      return {shown(parent.table, time.name) + " is " + time.type + ", not a timestamp or a date"};
    }
    const Bindings bindings{
        {"time", creation_time(parent, "c")},
        {"without_id", parent.adopted ? "c." + quote(parent.id) + " IS NULL" : "true"}};
    return times_at_fault(
        parent,
        session_.scan(statement("times_out_of_range", bindings_of(parent) + bindings)).at(0));
  }

  Strings add_conversion(Migration& migration, const Column& column) const override {
    return postgresql::add_conversion(catalog_, migration, column);
  }

  std::string remark_on_finished(const Column& key) const override {
    std::string remark;
    for (const schema::Counter& counter : catalog_.schema.counters) {
      if (counter.column != &key) {
        continue;
      }
      const SequenceBounds bounds = catalog_.bounds_of(counter);
      if (bounds.type != "bigint" || bounds.most == largest_of("integer")) {
        remark += "; widen its sequence with ALTER SEQUENCE " + counter.sequence +
                  (bounds.type == "bigint" ? " NO MAXVALUE" : " AS bigint");
      }
    }
    return remark;
  }

 private:
  const Catalog& catalog_;
  Session& session_;
};

}  // namespace

Strings Catalog::obstacles_to_twins(const Migration& migration, const TableName& name) const {
  Strings reasons = backfill_refusals(session, name);
  if (migration.is_rekey() && migration.keeps_names() && migration.postgresql.published.empty()) {
    append(reasons, view_refusals(session, name));
  }
  const Twins twins = migration.twins_in(name);
  const auto lacking = std::ranges::count_if(
      migration.added_to(name), [&](const std::string& twin) { return !schema.find(name, twin); });
  append(reasons,
         session.read_list("twin_refusals",
                           {quote(name), std::int64_t{lacking}, twin_type(migration.kind)},
                           {{"columns", literals(each(twins, &Twins::value_type::first))}}));
  return reasons;
}

std::vector<PassedOver> survey(Session& session, Migration& migration, const TableNames& named,
                               const std::vector<Migration>& others) {
  if (migration.stage == Stage::absent) {
    migration.postgresql.search_path = session.user_path();
    const auto& publish = session.options().publish;
    migration.postgresql.publishes_all =
        migration.is_rekey() && session.options().keep_names &&
        (publish ? publish == Publish::all : publishes_all_by_default(session, named));
  }
  if (migration.stage == Stage::absent && migration.kind == Target::v7) {
    migration.rekey().undated_time = session.read_value("last_millisecond").integer();
  }
  const Catalog& catalog = session.catalog();
  std::vector<PassedOver> passed_over =
      migrate::survey(catalog, PostgresqlSurveyor(catalog), migration, named, others);
  // Only a twin can keep the spelling of text for `rollback`, so --kind uuid rewrites no table.
  if (migration.kind == Target::bigint) {
    choose_routes(catalog, migration);
  }
  return passed_over;
}

}  // namespace idmill::db::migrate::postgresql
