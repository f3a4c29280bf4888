#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/form.hpp"
#include "idmill/range.hpp"

namespace idmill::api {

struct RangeRequest {
  KindSpec kind{Kind::v7};
  Timestamp since;
  Timestamp until;
  /// For the kinds of 128 bits.
  std::optional<Form> form;
  /// With one of these two the result has an SQL condition, which the rest is for.
  std::optional<Storage> storage;
  std::optional<Engine> bigint_of;
  std::string column = "id";
  std::string table;
  std::string collation;
};

struct RangeBounds {
  std::string first;
  std::string second;
  std::optional<std::string> sql;
};

std::vector<std::string_view> kinds_ranged();

/// Each storage, and ENGINE:bigint for the kinds that are numbers.
std::vector<std::string_view> range_columns();

RangeRequest read_range(Fields& fields);

Result<RangeBounds> range_bounds(const RangeRequest& request);

Json range_json(const RangeBounds& bounds);

Result<Json> answer_range(Fields& fields);

}  // namespace idmill::api
