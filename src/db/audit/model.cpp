#include "db/audit/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>

#include "db/schema/link_names.hpp"

namespace idmill::db::auditing {
namespace {

std::vector<const Column*> relatives_of(const Column& column, bool with_parents) {
  std::vector<const Column*> found{&column};
  std::set<const Column*> seen{&column};
  std::set<const Column*> copied;
  const auto add = [&](const std::vector<const Column*>& relatives) {
    std::ranges::copy_if(relatives, std::back_inserter(found),
                         [&](const Column* relative) { return seen.insert(relative).second; });
  };
  // The list grows as it is read.
  for (std::size_t done = 0; done < found.size();) {
    const Column* each = found[done++];
    add(each->children);
    if (with_parents) {
      add(each->parents);
    }
    if (!copied.contains(each)) {
      const std::vector<const Column*> copies = copies_of(*each);
      copied.insert(copies.begin(), copies.end());
      add(copies);
    }
  }
  return found;
}

}  // namespace

bool has_ordering(const Column& column) {
  return column.ordered_by != nullptr || column.sql == column.table->rowid;
}

Ordering ordering_by(const Connection& connection, const Column& column) {
  const std::string name = "t." + column.sql;
  const schema::Index* index = column.ordered_by;
  if (!index) {
    return Ordering{name};
  }
  if (connection.engine() == Engine::sqlite) {
    return Ordering{name + " COLLATE " + connection.quote_name(index->collation)};
  }
  if (connection.engine() == Engine::postgresql) {
    return Ordering{name};
  }
  return Ordering{name, " FORCE INDEX (" + connection.quote_name(index->name) + ")"};
}

std::string with_commas(Whole number) {
  const Whole size = magnitude(number);
  // Only a decimal type goes past 64 bits.
  return size >> 64 == 0 ? fmt::format("{}{}", number < 0 ? "-" : "",
                                       fmt::group_digits(static_cast<std::uint64_t>(size)))
                         : fmt::format("{}", number);
}

std::string source_of(Engine engine, const Table& table) {
  const bool only = engine == Engine::postgresql && !table.partitioned;
  return (only ? "ONLY " : "") + table.sql + " AS t";
}

std::string typed_title_of(const Column& column) {
  return fmt::format("{} ({})", title_of(column), column.type);
}

bool is_named_id(const Column& column) {
  const schema::NameWords words = schema::words_in(column.name);
  return !words.empty() && words.back().ends_with("id");
}

bool may_hold_ids(const Column& column) {
  return column.key && column.holds != Holds::integer && column.holds != Holds::approximate &&
         column.holds != Holds::other;
}

bool refuses_repeats(const Column& column) {
  return column.unique || std::ranges::any_of(column.table->indexes, [&](const auto& index) {
           return index.unique && index.valid && index.columns == std::vector{&column};
         });
}

std::vector<const Column*> columns_tied_to(const Column& column) {
  return relatives_of(column, true);
}

std::vector<const Column*> descendants_of(const Column& column) {
  return relatives_of(column, false);
}

}  // namespace idmill::db::auditing
