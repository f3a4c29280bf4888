#include "db/lab/keys.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "idmill/layout.hpp"
#include "idmill/order.hpp"

namespace idmill::db::lab {
namespace {

/// Fixed, because where a day's ids fall in the permuted orders depends on the day.
constexpr Timestamp simulated_start{std::chrono::sys_days{std::chrono::year{2025} / 1 / 1}};

template <class Generator, class Encode>
ValueSource encoded(Generator generator, Encode encode) {
  return [shared = std::make_shared<Generator>(std::move(generator)), encode] {
    return encode(shared->next());
  };
}

std::string raw(const idmill::Bytes& bytes) { return {bytes.begin(), bytes.end()}; }

constexpr auto as_bytes = [](const auto& id) { return raw(id.bytes()); };
constexpr auto as_text = [](const auto& id) { return id.to_string(); };

/// What a bytewise index must hold to behave as one in this order does.
template <Layout layout, Order order>
constexpr auto as_sorted_by =
    [](const Uuid& id) { return raw(sort_key(*apply_layout(id, layout), order)); };

ValueSource no_values(const Clock& /*clock*/, const Entropy& /*entropy*/) {
  return [] { return std::string(); };
}

ValueSource v4_values(const Clock& /*clock*/, const Entropy& entropy) {
  return encoded(Uuid4Generator({entropy}), as_bytes);
}

template <const auto& encode, Uuid7Method method = Uuid7Method::counter>
ValueSource v7_values(const Clock& clock, const Entropy& entropy) {
  return encoded(Uuid7Generator({method, clock, entropy}), encode);
}

template <const auto& encode>
ValueSource ulid_values(const Clock& clock, const Entropy& entropy) {
  return encoded(UlidGenerator({.clock = clock, .entropy = entropy}), encode);
}

ValueSource nanoid_values(const Clock& /*clock*/, const Entropy& entropy) {
  return encoded(NanoidGenerator({.entropy = entropy}), [](std::string id) { return id; });
}

constexpr Column sixteen_bytes{Type::bytes, 16};

constexpr auto key_table = std::to_array<Key>({
    {"bigint", "1, 2, 3 and so on, in 8 bytes", {Type::integer, 8}, no_values},
    {"v4", "Random UUID", sixteen_bytes, v4_values},
    {"v7", "Time-ordered UUID", sixteen_bytes, v7_values<as_bytes>},
    {.name = "v7-unordered",
     .description = "v7 that is random within a millisecond",
     .column = sixteen_bytes,
     .source = v7_values<as_bytes, Uuid7Method::random>,
     .shows = Shows::in_bursts},
    {"ulid", "ULID in 16 bytes", sixteen_bytes, ulid_values<as_bytes>},
    {"ulid-text", "ULID in 26 characters", {Type::text, Ulid::text_size}, ulid_values<as_text>},
    {"v7-text", "v7 in 36 characters", {Type::text, Uuid::text_size}, v7_values<as_text>},
    {"nanoid", "Nano ID in 21 characters", {Type::text, default_nanoid_length}, nanoid_values},
    {.name = "v7-mysql-swap",
     .description = "v7 through UUID_TO_BIN(id, 1)",
     .column = sixteen_bytes,
     .source = v7_values<as_sorted_by<Layout::rfc, Order::mysql_swap>>,
     .shows = Shows::outside_bursts},
    {.name = "v7-dotnet",
     .description = "v7 through Guid.ToByteArray()",
     .column = sixteen_bytes,
     .source = v7_values<as_sorted_by<Layout::rfc, Order::dotnet_bytes>>,
     .shows = Shows::after_hours},
    {.name = "v7-sqlserver-order",
     .description = "v7 in a uniqueidentifier, emulating SQL Server's order",
     .column = sixteen_bytes,
     .source = v7_values<as_sorted_by<Layout::rfc, Order::sqlserver>>,
     .emulated = true},
    {.name = "sqlserver",
     .description = "v7 in the sqlserver layout, emulating SQL Server's order",
     .column = sixteen_bytes,
     .source = v7_values<as_sorted_by<Layout::sqlserver, Order::sqlserver>>,
     .emulated = true},
    {"bigint+v4", "bigint key, with v4 as a unique public id", sixteen_bytes, v4_values,
     Role::public_id},
});

}  // namespace

std::span<const Key> all_keys() noexcept { return key_table; }

const Key* find_key(std::string_view name) noexcept {
  const auto* found = std::ranges::find(key_table, name, &Key::name);
  return found == key_table.end() ? nullptr : found;
}

std::string marked_name(const Key& key) {
  return std::string(key.name) + (key.emulated ? "*" : "");
}

std::optional<Timestamp> arrival_time(std::uint64_t number, double rate) {
  const double elapsed_ms = static_cast<double>(number - 1) * 1000 / rate;
  if (elapsed_ms > static_cast<double>((max_timestamp - simulated_start).count())) {
    return std::nullopt;
  }
  return simulated_start + std::chrono::milliseconds(static_cast<std::int64_t>(elapsed_ms));
}

RecordStream::RecordStream(const Key& key, double rate, std::uint64_t seed)
    : rate_(rate), source_(key.source([this] { return now_; }, seeded_entropy(seed))) {}

Record RecordStream::next() {
  const auto time = arrival_time(++number_, rate_);
  if (!time) {
    detail::raise(Errc::time_out_of_range);
  }
  now_ = *time;
  return {static_cast<std::int64_t>(number_), source_()};
}

}  // namespace idmill::db::lab
