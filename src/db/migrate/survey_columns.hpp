#pragma once

// Chooses the twins. Each `add_` function adds to the state, and returns the reasons why that would
// not be safe.

#include <string>

#include "db/migrate/survey.hpp"

namespace idmill::db::migrate {

Strings add_parent(const LiveSchema& catalog, const Surveyor& engine, State& state,
                   const Column& key);
/// `link` needs its table, column and timing, and its type if it is polymorphic.
Strings add_link(const LiveSchema& catalog, State& state, Parent& parent, Link link);

/// A temporary name that no column or twin of the table has.
std::string free_name(const State& state, const Table& table, const std::string& stem);
std::string not_an_integer(const Column& column);

/// `found` is a count of the parent's rows, and the first one's key. None if the count is zero.
Strings rows_at_fault(const Parent& parent, const Row& found, const std::string& fault);
/// The same for rows whose --created-at no v7 can hold.
Strings times_at_fault(const Parent& parent, const Row& found);
/// Reads --time-zone for a column that has none of its own. Refuses if it was not given.
std::string required_zone(const LiveSchema& catalog, const Column& time);

}  // namespace idmill::db::migrate
