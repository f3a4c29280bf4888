#pragma once

// The SQL that converts a column's values, and checks that they can be converted.

#include <string>
#include <string_view>

#include "db/migrate/postgresql/functions.hpp"

namespace idmill::db::migrate::postgresql {

/// For migrate_conversions.sql, about the columns of `row`.
Bindings conversion_bindings(Target kind, const Conversion& conversion, std::string_view row);
/// Makes or replaces the trigger function that keeps the twin in step.
std::string convert_function(const Draft& draft, const Conversion& conversion);
/// The default that the column, or its copy in a table below, has after the next swap.
std::string next_default(const Catalog& catalog, const Migration& migration,
                         const Conversion& conversion, const Column& column);
/// The default that the old column gets at `switch`, by which its trigger tells an INSERT that
/// leaves it out from one that gives NULL by position. Empty if a NULL was an error anyway.
std::string mark_of_absence(const Catalog& catalog, const Conversion& conversion);
/// Why --kind uuid would change more than the column's type.
Strings obstacles_to_uuid(const Catalog& catalog, const Migration& migration,
                          const Conversion& conversion);
/// The queries that find values that --kind uuid could not convert, or that would collide.
Strings value_proofs(const Catalog& catalog, const Migration& migration,
                     const Conversion& conversion);

/// As Surveyor::add_conversion.
Strings add_conversion(const Catalog& catalog, Migration& migration, const Column& column);

}  // namespace idmill::db::migrate::postgresql
