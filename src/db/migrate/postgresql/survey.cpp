#include "db/migrate/postgresql/survey.hpp"

#include "db/migrate/postgresql/next_views.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"
#include "db/migrate/survey_columns.hpp"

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

  Strings check_table(const State& state, const TableName& table) const override {
    Strings reasons = backfill_refusals(session_, table);
    if (state.keep_names && !state.converts() && state.published.empty()) {
      append(reasons, view_refusals(session_, table));
    }
    return reasons;
  }

  bool shares_tables() const override { return true; }

  Strings check_rights(const State& state) const override {
    const std::string owner = catalog_.owner(state);
    Strings reasons;
    for (const TableName& table : state.chosen) {
      for (const std::string& why : session_.read_list("owner_refusals", {quote(table), owner})) {
        add_once(reasons, why);
      }
    }
    return reasons;
  }

  Strings check_adopted(const Parent& parent) const override {
    return rows_at_fault(parent, session_.scan(statement("repeated_ids", words_of(parent))).at(0),
                         shown(parent.table, parent.id) + " has repeated values");
  }

  Strings read_time(Parent& parent, const Column& time) const override {
    if (time.base_type == "timestamp" || time.base_type == "date") {
      parent.time_zone = required_zone(catalog_, time);
    } else if (time.base_type != "timestamptz") {
      return {shown(parent.table, time.name) + " is " + time.type + ", not a timestamp or a date"};
    }
    const Words words{
        {"time", creation_time(parent, "c")},
        {"without_id", parent.adopted ? "c." + quote(parent.id) + " IS NULL" : "true"}};
    return times_at_fault(
        parent, session_.scan(statement("times_out_of_range", words_of(parent) + words)).at(0));
  }

  Strings add_conversion(State& state, const Column& column) const override {
    const std::string twin = free_name(state, *column.table, column.name);
    Conversion& conversion = state.conversions.emplace_back(Conversion{
        column.table->table_name(), column.name, twin, column.type, column.default_value});
    const std::string name = shown(conversion.table, column.name);
    if (column.generated) {
      return {name + " is generated"};
    }
    if (state.kind == Target::bigint) {
      for (const schema::Counter& counter : catalog_.schema.counters) {
        if (counter.column == &column) {
          const SequenceBounds bounds = catalog_.bounds_of(counter);
          conversion.sequence_type = bounds.type;
          conversion.sequence_capped =
              bounds.most == largest_of(column.type) && bounds.most != largest_of(bounds.type);
        }
      }
      return is_plain_integer(column) ? Strings() : Strings{not_an_integer(column)};
    }
    if (column.holds != schema::Holds::text) {
      return {name + " is " + column.type + ", not text"};
    }
    // An empty link is spelled as the column before it, which is its key or another link.
    const Rows first = session_.scan(
        statement("spelling", {{"child", column.table->sql}, {"value", "c." + column.sql}}));
    const Words by_length{{"26", "ulid"}, {"32", "hex"}};
    const auto guess = by_length.find(std::to_string(column.max_length));
    conversion.spelling = guess == by_length.end() ? "uuid" : guess->second;
    if (!first.empty()) {
      conversion.spelling = first[0][0].text();
    } else if (!column.parents.empty() && state.conversions.size() > 1) {
      conversion.spelling = std::prev(state.conversions.end(), 2)->spelling;
    }
    Strings reasons;
    for (const std::string& query : value_proofs(catalog_, state, conversion)) {
      append(reasons, each(session_.scan(query), [](const Row& row) { return row[0].text(); }));
    }
    return reasons;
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

std::vector<PassedOver> survey(Session& session, State& state, const TableNames& named,
                               const std::vector<State>& others) {
  if (state.stage == Stage::absent) {
    state.search_path = session.user_path();
    state.undated_time =
        state.kind == Target::v7 ? session.read_value("last_millisecond").integer() : 0;
  }
  const Catalog& catalog = session.catalog();
  return migrate::survey(catalog, PostgresqlSurveyor(catalog), state, named, others);
}

}  // namespace idmill::db::migrate::postgresql
