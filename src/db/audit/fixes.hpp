#pragma once

// The SQL that mends each fault. All but the last cover the column's family.

#include <cstddef>
#include <string>

#include "db/audit/rule.hpp"

namespace idmill::db::auditing {

/// UUID or ULID text to 16 bytes.
std::string store_as_bytes(const Subject& subject, Form form);

/// MariaDB's UUID to BINARY(16).
std::string store_as_binary(const Subject& subject, std::string_view advice);

/// Each id that was seen in another layout to the order of its text.
std::string restore_byte_order(const Subject& subject);

std::string compare_bytewise(const Subject& subject);

std::string lengthen(const Subject& subject, std::size_t length, std::string_view advice);

std::string list_future_ids(const Subject& subject, const IdGroup& group);

}  // namespace idmill::db::auditing
