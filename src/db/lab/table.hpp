#pragma once

#include <span>
#include <string>
#include <string_view>

#include "db/connection.hpp"
#include "db/lab/keys.hpp"

namespace idmill::db::lab {

/// What every row holds besides its key.
inline constexpr std::string_view payload = "forty bytes that stand for the real data";

using Records = std::span<const Record>;

/// The table that one key is measured in. Its SQL is the same on every engine.
class Table {
 public:
  /// The name is new each time, whatever the seed.
  Table(const Key& key, Engine engine);

  const Key& key() const noexcept { return key_; }
  /// Needs no quotes.
  const std::string& name() const noexcept { return name_; }

  /// Whether a row has a column for its number, and one for its value; they come in that order.
  bool has_number() const noexcept { return !has_value() || key_.role == Role::public_id; }
  bool has_value() const noexcept { return key_.column.type != Type::integer; }

  /// Of the column under test.
  std::string column_type() const;

  /// "NAME (COLUMNS)", for CREATE TABLE.
  std::string definition() const;

  /// The row's value in the column under test, as SQL.
  std::string literal(const Record& record) const;

  /// A query for the payloads of these rows, by the column under test.
  std::string lookup(Records records) const;

 private:
  std::string number_type() const;
  Storage storage() const noexcept;

  const Key& key_;
  Engine engine_;
  std::string name_;
};

/// A name that nobody else has: "idmill_lab_" and 16 random symbols.
std::string unique_name();

/// The value of a row whose column holds 16 bytes.
Uuid as_uuid(const Record& record);

}  // namespace idmill::db::lab
