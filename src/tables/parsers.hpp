#pragma once

#include <memory>
#include <string_view>

#include "tables/csv_shape.hpp"
#include "tables/row.hpp"

namespace idmill::tables {

std::unique_ptr<RowParser> csv_parser_for(const CsvShape& shape, Schema& schema, RowSink sink);

/// Also reads indented objects, and arrays. A column is a path of keys, such as `user.id` or
/// `tags[]`. MongoDB's `$oid`, `$date`, `$binary` and the like are the value of the key that holds
/// them.
std::unique_ptr<RowParser> json_lines_parser(std::string_view start, Schema& schema, RowSink sink);
bool starts_as_json_lines(std::string_view start);

/// Reads the rows of INSERT … VALUES and of COPY … FROM stdin, and the columns of CREATE TABLE.
std::unique_ptr<RowParser> sql_dump_parser(std::string_view start, Schema& schema, RowSink sink);
bool starts_as_sql_dump(std::string_view start);

}  // namespace idmill::tables
