#pragma once

// Columns that refer to a key with no foreign key to say so.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "db/schema/schema.hpp"

namespace idmill::db::schema {

/// Both its name and its sampled values fit the parent.
struct LikelyLink {
  const Column* column = nullptr;
  const Column* parent = nullptr;
  /// The distinct values that were sampled, and how many of them the parent has. Both are 0 when
  /// no value was seen; the name alone then fits, in every word.
  std::size_t sampled = 0;
  std::size_t found = 0;
};

/// The rows of a polymorphic pair that refer to one table.
struct PolymorphicTarget {
  const Column* parent = nullptr;
  /// What the type column holds in those rows: "Recipe", or the id of Django's content type.
  std::string type_value;
};

/// Two columns, of which one says which table the other refers to.
struct PolymorphicPair {
  const Column* type = nullptr;
  const Column* id = nullptr;
  /// Among the parents that were asked about.
  std::vector<PolymorphicTarget> targets;
  /// The values of the type column that name no table.
  std::vector<std::string> unknown_types;
  /// No row with a type was seen.
  bool empty = false;
  /// Whether each type value in the table was seen, and names some table. If not, it may refer to
  /// any parent.
  bool complete = false;
};

struct Links {
  std::vector<LikelyLink> likely;
  /// Every pair in the schema, whatever it refers to. Its id is never a likely link.
  std::vector<PolymorphicPair> polymorphic;
};

/// Runs a read under the caller's limits. Returns false, or throws, if it failed.
using Attempt = std::function<bool(const Place&, const std::function<void()>&)>;

/// `thorough` scans a table where a sample saw no value, and for the type values of a pair.
enum class Reading { bounded, thorough };

/// Saves reading the columns whose links would be of no interest.
using Wanted = std::function<bool(const Column& column, const Column& parent)>;

/// Looks through all of `schema` for what refers to these keys, and samples each column whose name
/// fits one. A table's own serial key is never a link. A PostgreSQL array can be one.
Links find_links(Connection& connection, const Schema& schema,
                 const std::vector<const Column*>& parents, const Attempt& attempt,
                 Reading reading = Reading::bounded, const Wanted& wanted = {});

/// By the names alone: the column that would give the type for `id`, or null. `find_links` also
/// asks the values, since payment_type may say "card" beside a plain payment_id.
const Column* type_column_of(const Column& id);

/// Each primary key of one column, but for those of partitions.
std::vector<const Column*> single_keys(const Schema& schema);

}  // namespace idmill::db::schema
