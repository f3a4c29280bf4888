#pragma once

// The table of families: all that the library knows about each kind of id. To add a kind, give it a
// number and a name in idmill/kind.hpp, a file in this folder, and a row in table.cpp.

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/any_id.hpp"
#include "idmill/field_role.hpp"
#include "idmill/form.hpp"
#include "idmill/layout.hpp"
#include "idmill/order.hpp"

namespace idmill::detail {

/// What sets one id of a kind apart from the next.
enum class MadeFrom { nothing, time, random, name };

/// Fields are listed from the most significant bit.
struct FieldShape {
  std::string_view name;
  FieldRole role;
  int bits;
};

constexpr Timestamp start_of_year(int year) noexcept {
  return std::chrono::sys_days(std::chrono::year(year) / 1 / 1);
}

/// How a time field counts.
struct TimeScale {
  PreciseTime epoch{};
  PreciseTime::duration tick = std::chrono::milliseconds(1);
  /// No real id is older. Text that would be is something else.
  Timestamp since{};
};

class OrderSet {
 public:
  constexpr OrderSet(std::initializer_list<Order> orders = {}) noexcept {
    for (const Order order : orders) {
      bits_ |= bit_of(order);
    }
  }
  constexpr bool has(Order order) const noexcept { return (bits_ & bit_of(order)) != 0; }

 private:
  static constexpr unsigned bit_of(Order order) noexcept {
    return 1U << static_cast<unsigned>(order);
  }

  unsigned bits_ = 0;
};

struct Family {
  Kind kind = Kind::unknown;
  std::optional<Flavor> flavor{};
  /// "UUID version 7, time-ordered".
  std::string_view title;
  /// In bytes, and in characters of the usual text. Each is 0 where it varies.
  std::size_t width = 0;
  std::size_t text_size = 0;

  /// Only the kinds of 128 bits have a form: the one that they are usually written in.
  std::optional<Form> form{};
  /// The version in its bits, or 0. `layout` is the one that it is in by nature.
  int version = 0;
  Layout layout = Layout::rfc;

  MadeFrom made_from = MadeFrom::nothing;
  /// Whether idmill makes new ones.
  bool generated = false;
  /// The bits that are drawn for each id, or 0 where chance is not what keeps ids apart.
  int random_bits = 0;
  /// Whether `a` and `A` are different symbols, so that it needs a binary collation.
  bool case_matters = false;
  /// Whether it is a 64-bit number, which a BIGINT column holds.
  bool numeric = false;
  /// The orders that sort it by time.
  OrderSet time_orders{};

  TimeScale scale{};
  std::span<const FieldShape> fields{};
  /// The zero bits before the first field, in text whose symbols do not divide the width.
  int leading_pad = 0;

  /// Null for a kind with no set width. The functions below it are null where they do not apply.
  Result<AnyId> (*parse)(const Family&, std::string_view text) = nullptr;
  std::string (*format)(const AnyId&) = nullptr;
  std::optional<PreciseTime> (*time)(const Family&, const AnyId&) = nullptr;
  /// The time replaces its own bits of `rest`, which has `width` bytes.
  Result<AnyId> (*make)(const Family&, PreciseTime, std::span<const std::uint8_t> rest) = nullptr;
  /// For a kind that is recognised by its text: whether this is what its libraries write, rather
  /// than a word or a damaged id of another kind. Its time is judged apart.
  bool (*has_look)(std::string_view text) noexcept = nullptr;
  /// Whether look and time together are too rare by chance to occur in other text.
  bool stands_out = false;

  std::string_view name() const noexcept { return name_of(kind); }

  /// Whether all of its fields can be read: not so for a Snowflake of no flavor.
  bool has_time() const noexcept { return time != nullptr; }

  /// The decimals of a second that its time needs: 0, 3 or 7.
  int time_decimals() const noexcept {
    if (scale.tick >= std::chrono::seconds(1)) {
      return 0;
    }
    return scale.tick >= std::chrono::milliseconds(1) ? 3 : 7;
  }
};

/// A row for each kind. Where text fits two, the earlier row is the likelier.
std::span<const Family* const> families() noexcept;

const Family& family_of(Kind kind) noexcept;
const Family& family_of(Flavor flavor) noexcept;

/// The row with the flavor or epoch applied. Fails when the kind takes none, or both are given.
Result<Family> family_of(const KindSpec& spec);

/// What a bare number may be: each flavor of Snowflake, and a TSID.
std::span<const Family* const> numeric_families() noexcept;

/// The names of the kinds for which `wanted` holds, as a command offers them.
std::vector<std::string_view> kind_names(bool (*wanted)(const Family&));

/// Whether a span of time is a span of its ids. A TypeID's order is its prefix's first.
inline bool has_time_ranges(const Family& family) noexcept {
  return family.made_from == MadeFrom::time && family.time_decimals() <= 3 &&
         family.form != Form::type_id;
}

/// What the version and variant bits claim, and no more.
constexpr Kind marked_kind(const Uuid& id) noexcept {
  using enum Kind;
  constexpr std::array by_version{unknown, v1, unknown, v3, v4, v5, v6, v7, v8};
  if (id.variant() == Variant::rfc && id.version() <= 8) {
    return by_version[static_cast<std::size_t>(id.version())];
  }
  if (id == Uuid::nil()) {
    return nil;
  }
  return id == Uuid::max() ? max : unknown;
}

inline AnyId to_any_id(const Uuid& id, Kind kind) noexcept { return {{}, kind, id.bytes()}; }

/// For a kind of 128 bits.
Uuid uuid_of(const AnyId& id) noexcept;

std::string hex_of(const AnyId& id);

/// For a `numeric` kind.
AnyId to_any_id(std::uint64_t number, Kind kind) noexcept;
std::uint64_t number_of(const AnyId& id) noexcept;

}  // namespace idmill::detail
