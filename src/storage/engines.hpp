#pragma once

// The table of facts about engines. Advice, audit, lab and the web page all read it.

#include <cstddef>
#include <string>
#include <string_view>

#include "idmill/kind.hpp"
#include "idmill/layout.hpp"
#include "idmill/storage.hpp"

namespace idmill::detail {

struct EngineFacts {
  /// As its makers write it: "PostgreSQL".
  std::string_view title;
  char open_quote;
  char close_quote;
  /// Whether rows are kept in the order of the primary key unless the table says otherwise.
  bool clustered;
  /// The engine's UUID type or, where it has none, its binary one.
  Storage native;
  Storage binary;
  Storage text;
  /// The type of a 64-bit key that the engine numbers, with its PRIMARY KEY clause.
  std::string_view auto_increment_key;
  /// A type for ASCII ids that is compared bytewise. `{}` stands for the length.
  std::string_view exact_text_type;
};

enum class Holds { uuid, bytes, text };

struct StorageFacts {
  Engine engine;
  Holds holds;
  Order order;
  /// How the stored bytes are arranged.
  Layout layout;
  /// Empty for text, whose type depends on the length: see `column_type`.
  std::string_view type;
  /// What stands around a value's text, or its hex digits, in SQL.
  std::string_view literal_prefix;
  std::string_view literal_suffix;
};

const EngineFacts& facts_of(Engine engine) noexcept;
const StorageFacts& facts_of(Storage storage) noexcept;

/// The type in a table definition. `text_size` counts for text columns only.
std::string column_type(Storage storage, std::size_t text_size = Uuid::text_size);

/// The id as an SQL value. In a text column a Kind::ulid is a ULID, and all else a UUID.
std::string sql_literal(const Uuid& id, Storage storage, Kind kind = Kind::v7);

/// One name, always quoted. It must hold no null character.
std::string quote_identifier(std::string_view name, Engine engine);

/// Whether the storage sorts ids of this kind by the time they were made.
bool keeps_time_order(Storage storage, Kind kind) noexcept;

/// Whether a collation sorts the usual text of this kind out of the order of its bytes.
/// Takes MySQL's or MariaDB's collation, or PostgreSQL's locale:
/// "utf8mb4_czech_ci", "da_DK.utf8", "en-u-kn-true".
bool collation_misorders(std::string_view collation, Kind kind);

/// Whether a collation's name says that it takes `a` for `A`: "utf8mb4_0900_ai_ci", "NOCASE".
bool collation_ignores_case(std::string_view collation);

/// Whether the `UUID` type of this release, as VERSION() gives it, sorts v7 out of time order.
/// Tables that such a release made keep that order until they are rebuilt.
bool mariadb_misorders_v7(std::string_view version);

}  // namespace idmill::detail
