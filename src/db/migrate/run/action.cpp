#include "db/migrate/run/action.hpp"

#include <algorithm>

namespace idmill::db::migrate {
namespace {

struct SqlOf {
  Strings operator()(const Change& change) const { return change.statements; }
  Strings operator()(const Online& online) const { return online.statements; }
  Strings operator()(const Fill& fill) const { return fill.batch; }
  Strings operator()(const Await& /*await*/) const { return {}; }
  Strings operator()(const Proof& proof) const { return proof.queries; }
  Strings operator()(const Later& later) const { return later.outline; }
};

}  // namespace

Strings sql_of(const Action& action) { return std::visit(SqlOf(), action.work); }

std::int64_t batch_size(const Options& options) {
  constexpr std::int64_t usual_size = 2000;
  const auto size = static_cast<double>(options.batch_size.value_or(usual_size));
  return static_cast<std::int64_t>(std::clamp(options.rows_per_second.value_or(size), 1.0, size));
}

}  // namespace idmill::db::migrate
