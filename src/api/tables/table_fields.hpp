#pragma once

// This folder holds the operations that read tables. The WebAssembly module leaves it out, and
// refuses instead.

#include "api/fields.hpp"
#include "tables/csv_shape.hpp"

namespace idmill::api {

/// `separator` and `header_line`.
tables::TableHints read_table_hints(Fields& fields);

}  // namespace idmill::api
