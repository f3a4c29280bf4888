#pragma once

// The SQL that mends each fault. Those that change a type cover every column tied to this one.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "db/audit/rule.hpp"
#include "db/audit/script.hpp"

namespace idmill::db::auditing {

inline constexpr std::string_view rewrite_warning =
    " It rewrites the tables: stop their writers first.";

/// UUID or ULID text, in any of the spellings that were seen, to 16 bytes.
std::string store_as_bytes(const Subject& subject);

/// MariaDB's UUID to BINARY(16).
std::string store_as_binary(const Subject& subject, std::string_view advice);

/// A longer BINARY, filled up with zeros, to BINARY(16).
std::string drop_padding(const Subject& subject);

/// Each id that was seen in another layout to the order of its text.
std::string restore_byte_order(const Subject& subject);

std::string compare_bytewise(const Subject& subject);

/// Advice alone when the first of the columns is long enough.
std::string lengthen(Database& database, std::vector<const Column*> columns, std::size_t length,
                     std::string_view advice);

/// Each of the script's columns of numbers that is narrower.
void widen_to_bigint(Script& script, bool is_unsigned);

std::string default_to_v7(const Subject& subject);

std::string list_future_ids(const Subject& subject, const IdGroup& group);

/// The `idmill db migrate` that gives the column that `kind`; empty where it cannot.
std::string migration_command(const Database& database, const Column& column,
                              std::string_view kind);
/// The one that widens a link: on its own, unless a foreign key ties it to a narrow parent.
std::string widening_command(const Database& database, const Column& link);

}  // namespace idmill::db::auditing
