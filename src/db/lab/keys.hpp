#pragma once

// The keys that the lab can measure, and the seeded rows of each.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "idmill/generators.hpp"
#include "idmill/timestamp.hpp"

namespace idmill::db::lab {

enum class Type { integer, bytes, text };

struct Column {
  Type type;
  std::size_t size;

  friend bool operator==(const Column&, const Column&) = default;
};

enum class Role {
  primary,
  /// A unique column beside a bigint primary key.
  public_id,
};

/// The runs in which all of a key's cost can be seen.
enum class Shows { always, in_bursts, outside_bursts, after_hours };

/// Returns the next value as the column holds it.
using ValueSource = std::function<std::string()>;

struct Key {
  std::string_view name;
  std::string_view description;
  Column column;
  ValueSource (*source)(const Clock& clock, const Entropy& entropy);
  Role role = Role::primary;
  Shows shows = Shows::always;
  /// Its bytes are permuted so that this engine sorts them as SQL Server would.
  bool emulated = false;
};

std::span<const Key> all_keys() noexcept;

/// Null for a name that is not a key's.
const Key* find_key(std::string_view name) noexcept;

inline constexpr std::string_view emulation_footnote =
    "* emulates SQL Server's order in this engine's B-tree";

/// The name, with the footnote's mark when the key is emulated.
std::string marked_name(const Key& key);

struct Record {
  /// From 1, in the order of arrival.
  std::int64_t number = 0;
  /// Empty when the number is the key.
  std::string value;
};

/// When the row of this number arrives on the simulated clock; empty if no id can hold that time.
std::optional<Timestamp> arrival_time(std::uint64_t number, double rate);

/// The same rows for the same key, rate and seed.
class RecordStream {
 public:
  RecordStream(const Key& key, double rate, std::uint64_t seed);
  // The clock points into the stream.
  RecordStream(const RecordStream&) = delete;
  RecordStream& operator=(const RecordStream&) = delete;

  /// Throws Errc::time_out_of_range for a row that has no `arrival_time`.
  Record next();

 private:
  double rate_;
  std::uint64_t number_ = 0;
  Timestamp now_;
  ValueSource source_;
};

}  // namespace idmill::db::lab
