#include "api/range.hpp"

#include <utility>

#include "storage/engines.hpp"

namespace idmill::api {
namespace {

Timestamp read_bound(Fields& fields, std::string_view name) {
  fields.required(name);
  return to_timestamp(fields.time(name).value_or(PreciseTime()));
}

}  // namespace

std::vector<std::string_view> kinds_ranged() { return {"v7", "ulid", "sqlserver"}; }

RangeRequest read_range(Fields& fields) {
  RangeRequest request{.kind = fields.choice<Kind>("kind", kinds_ranged()).value_or(Kind::v7),
                       .since = read_bound(fields, "since"),
                       .until = read_bound(fields, "until"),
                       .storage = fields.choice<Storage>("sql")};
  request.form =
      fields.choice<Form>("to").value_or(request.kind == Kind::ulid ? Form::ulid : Form::uuid);
  if (!request.storage) {
    fields.refuse({"column", "table", "collation"}, "needs " + fields.label("sql"));
    return request;
  }
  fields.refuse({"to"},
                "does not go with " + fields.label("sql") + ", whose storage decides the form");
  if (detail::facts_of(*request.storage).holds != detail::Holds::text ||
      engine_of(*request.storage) == Engine::sqlserver) {
    fields.refuse({"collation"}, "is for text columns, on any engine but SQL Server");
  }
  request.column = fields.text("column").value_or("id");
  request.table = fields.text("table").value_or("");
  request.collation = fields.text("collation").value_or("");
  return request;
}

Result<RangeBounds> range_bounds(const RangeRequest& request) {
  const Result<IdRange> range = id_range(request.since, request.until, request.kind);
  if (!range) {
    return range.error();
  }
  RangeBounds bounds{encode(range->first, request.form), encode(range->second, request.form)};
  if (!request.storage) {
    return bounds;
  }
  if (detail::collation_misorders(request.collation, request.kind)) {
    return Failure{Errc::invalid_argument, "that collation does not keep " +
                                               std::string(name_of(request.kind)) +
                                               " text in time order; give the column a binary one"};
  }
  Result<std::string> sql = range_sql(*range, *request.storage, request.column, request.table);
  if (!sql) {
    return sql.error();
  }
  bounds.sql = *std::move(sql);
  return bounds;
}

Json range_json(const RangeBounds& bounds) {
  return {{"first", bounds.first}, {"second", bounds.second}, {"sql", or_null(bounds.sql)}};
}

Result<Json> answer_range(Fields& fields) {
  const RangeRequest request = read_range(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  const Result<RangeBounds> bounds = range_bounds(request);
  return bounds ? Result(range_json(*bounds)) : bounds.error();
}

}  // namespace idmill::api
