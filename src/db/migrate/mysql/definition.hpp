#pragma once

// Reads and edits the lines of SHOW CREATE TABLE.

#include <string>
#include <string_view>

#include "db/migrate/model/live_schema.hpp"

namespace idmill::db::migrate::mysql {

/// The unique index on the twins of the primary key until `switch`, and the one on its integers
/// afterwards.
inline constexpr std::string_view new_key_name = "idmill_new_key";
inline constexpr std::string_view old_key_name = "idmill_old_key";

/// What follows the column's name.
std::string definition_of(const Column& column);
/// The same for a column whose nullability changes.
std::string definition_of(const Column& column, bool nullable);
bool is_virtual(const Column& column);

/// What follows the index's name: "(`a`,`b` DESC) COMMENT '…'". Empty for FULLTEXT and SPATIAL.
std::string shape_of(const Index& index);
/// With twins for the columns that `twins` maps.
std::string shape_of(const Index& index, const Twins& twins);

/// " ON DELETE CASCADE" and the like, or nothing.
std::string actions_of(const schema::ForeignKey& key);

/// Whether a line of the table's body starts so, as with "FULLTEXT KEY".
bool has_line(const Table& table, const std::string& start);
/// Whether the phrase follows the table's body, as "PARTITION BY" does.
bool has_option(const Table& table, std::string_view phrase);

bool indexes_virtual_column(const Table& table);
/// Whether it has a trigger that repeats its writes on a copy.
bool is_being_copied(const Table& table);

}  // namespace idmill::db::migrate::mysql
