// The kinds of 128 bits: RFC 9562's versions, ULID and TypeID.

#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "idmill/build.hpp"

namespace idmill::detail {
namespace {

constexpr FieldShape version_field{"ver", FieldRole::version, 4};
constexpr FieldShape variant_field{"var", FieldRole::variant, 2};

constexpr auto three_parts(FieldRole role, std::string_view high, std::string_view middle,
                           std::string_view low) {
  return std::to_array<FieldShape>(
      {{high, role, 48}, version_field, {middle, role, 12}, variant_field, {low, role, 62}});
}

constexpr auto gregorian_parts(std::string_view first, std::string_view last) {
  return std::to_array<FieldShape>({{first, FieldRole::time, 32},
                                    {"time_mid", FieldRole::time, 16},
                                    version_field,
                                    {last, FieldRole::time, 12},
                                    variant_field,
                                    {"clock_seq", FieldRole::sequence, 14},
                                    {"node", FieldRole::node, 48}});
}

constexpr auto v1_fields = gregorian_parts("time_low", "time_high");
constexpr auto v3_fields = three_parts(FieldRole::hash, "md5_high", "md5_mid", "md5_low");
constexpr auto v4_fields = three_parts(FieldRole::random, "random_a", "random_b", "random_c");
constexpr auto v5_fields = three_parts(FieldRole::hash, "sha1_high", "sha1_mid", "sha1_low");
constexpr auto v6_fields = gregorian_parts("time_high", "time_low");
constexpr auto v7_fields = std::to_array<FieldShape>({{"unix_ts_ms", FieldRole::time, 48},
                                                      version_field,
                                                      {"rand_a", FieldRole::random, 12},
                                                      variant_field,
                                                      {"rand_b", FieldRole::random, 62}});
constexpr auto v8_fields = three_parts(FieldRole::other, "custom_a", "custom_b", "custom_c");
constexpr auto ulid_fields = std::to_array<FieldShape>(
    {{"timestamp", FieldRole::time, 48}, {"randomness", FieldRole::random, 80}});
constexpr auto opaque_fields = std::to_array<FieldShape>({{"bits", FieldRole::other, 128}});

Result<AnyId> parse_128_bits(const Family& family, std::string_view text) {
  const Result<Decoded> decoded =
      decode(text, {.form = family.form == Form::uuid ? std::nullopt : family.form});
  if (!decoded) {
    return decoded.error();
  }
  const Uuid& id = decoded->id;
  const bool marked = id.variant() == Variant::rfc && id.version() == family.version;
  if (family.version != 0 && !marked) {
    return Failure{Errc::wrong_version, "not a UUID of version " + std::to_string(family.version)};
  }
  return to_any_id(id, family.kind);
}

std::string format_128_bits(const AnyId& id) {
  return encode(uuid_of(id), family_of(id.kind()).form.value_or(Form::uuid));
}

std::optional<PreciseTime> time_by_version(const Family& family, const AnyId& id) {
  const Result<Uuid> undone = undo_layout(uuid_of(id), family.layout);
  return undone ? undone->precise_time() : std::nullopt;
}

Result<AnyId> with_kind(const Family& family, const Result<Uuid>& id) {
  return id ? Result(to_any_id(*id, family.kind)) : id.error();
}

Bytes bytes_in(std::span<const std::uint8_t> rest) { return uuid_of({{}, {}, rest}).bytes(); }

Result<AnyId> make_as_v7(const Family& family, PreciseTime time,
                         std::span<const std::uint8_t> rest) {
  const Result<Uuid> id =
      make_uuid7(std::chrono::floor<std::chrono::milliseconds>(time), bytes_in(rest));
  return with_kind(family, id ? apply_layout(*id, family.layout) : id);
}

Result<AnyId> make_as_ulid(const Family& family, PreciseTime time,
                           std::span<const std::uint8_t> rest) {
  const Result<Ulid> id =
      make_ulid(std::chrono::floor<std::chrono::milliseconds>(time), bytes_in(rest));
  return with_kind(family, id ? Result(to_uuid(*id)) : id.error());
}

Result<AnyId> make_as_v4(const Family& family, PreciseTime /*time*/,
                         std::span<const std::uint8_t> rest) {
  return with_kind(family, make_uuid4(bytes_in(rest)));
}

template <auto build>
Result<AnyId> make_as_gregorian(const Family& family, PreciseTime time,
                                std::span<const std::uint8_t> rest) {
  Node node{};
  std::ranges::copy(rest.last(node.size()), node.begin());
  const auto clock_sequence = static_cast<std::uint16_t>(read_bits(rest, {64, 16}));
  return with_kind(family, build(time, clock_sequence, node));
}

/// Adds what they all share.
constexpr Family of_128_bits(Family family) {
  family.width = sizeof(Bytes);
  family.form = family.form.value_or(Form::uuid);
  family.text_size = family.form == Form::uuid ? uuid_text_size : ulid_text_size;
  family.generated = family.made_from != MadeFrom::nothing;
  family.scale.since = start_of_year(2000);
  family.parse = parse_128_bits;
  family.format = format_128_bits;
  return family;
}

constexpr TimeScale gregorian_scale{gregorian_epoch, PreciseTime::duration(1)};

}  // namespace

namespace rows {

constexpr Family v1 = of_128_bits({.kind = Kind::v1,
                                   .title = "UUID version 1, time and node",
                                   .version = 1,
                                   .made_from = MadeFrom::time,
                                   .time_orders = {Order::mysql_swap},
                                   .scale = gregorian_scale,
                                   .fields = v1_fields,
                                   .time = time_by_version,
                                   .make = make_as_gregorian<make_uuid1>});

constexpr Family v3 = of_128_bits({.kind = Kind::v3,
                                   .title = "UUID version 3, MD5 of a name",
                                   .version = 3,
                                   .made_from = MadeFrom::name,
                                   .fields = v3_fields});

constexpr Family v4 = of_128_bits({.kind = Kind::v4,
                                   .title = "UUID version 4, random",
                                   .version = 4,
                                   .made_from = MadeFrom::random,
                                   .random_bits = 122,
                                   .fields = v4_fields,
                                   .make = make_as_v4});

constexpr Family v5 = of_128_bits({.kind = Kind::v5,
                                   .title = "UUID version 5, SHA-1 of a name",
                                   .version = 5,
                                   .made_from = MadeFrom::name,
                                   .fields = v5_fields});

constexpr Family v6 = of_128_bits({.kind = Kind::v6,
                                   .title = "UUID version 6, time-ordered with a node",
                                   .version = 6,
                                   .made_from = MadeFrom::time,
                                   .time_orders = {Order::bytes, Order::mariadb},
                                   .scale = gregorian_scale,
                                   .fields = v6_fields,
                                   .time = time_by_version,
                                   .make = make_as_gregorian<make_uuid6>});

constexpr Family v7 = of_128_bits({.kind = Kind::v7,
                                   .title = "UUID version 7, time-ordered",
                                   .version = 7,
                                   .made_from = MadeFrom::time,
                                   .random_bits = 74,
                                   .time_orders = {Order::bytes, Order::mariadb},
                                   .fields = v7_fields,
                                   .time = time_by_version,
                                   .make = make_as_v7});

constexpr Family v8 = of_128_bits({.kind = Kind::v8,
                                   .title = "UUID version 8, custom",
                                   .version = 8,
                                   .made_from = MadeFrom::name,
                                   .fields = v8_fields});

constexpr Family sqlserver = of_128_bits({.kind = Kind::sqlserver,
                                          .title = "UUID version 7 in the SQL Server layout",
                                          .version = 8,
                                          .layout = Layout::sqlserver,
                                          .made_from = MadeFrom::time,
                                          .random_bits = 74,
                                          .time_orders = {Order::sqlserver},
                                          .fields = v8_fields,
                                          .time = time_by_version,
                                          .make = make_as_v7});

constexpr Family ulid = of_128_bits({.kind = Kind::ulid,
                                     .title = "ULID",
                                     .form = Form::ulid,
                                     .made_from = MadeFrom::time,
                                     .random_bits = 80,
                                     .time_orders = {Order::bytes},
                                     .fields = ulid_fields,
                                     .leading_pad = 2,
                                     .time = counted_time,
                                     .make = make_as_ulid});

// A TypeID may wrap any UUID. New ones wrap a v7.
constexpr Family type_id = of_128_bits({.kind = Kind::type_id,
                                        .title = "TypeID",
                                        .form = Form::type_id,
                                        .made_from = MadeFrom::time,
                                        .random_bits = 74,
                                        .time_orders = {Order::bytes, Order::mariadb},
                                        .fields = v7_fields,
                                        .leading_pad = 2,
                                        .time = time_by_version,
                                        .make = make_as_v7});

constexpr Family nil =
    of_128_bits({.kind = Kind::nil, .title = "the nil UUID", .fields = opaque_fields});
constexpr Family max =
    of_128_bits({.kind = Kind::max, .title = "the max UUID", .fields = opaque_fields});
constexpr Family unknown = of_128_bits(
    {.kind = Kind::unknown, .title = "128 bits of no known kind", .fields = opaque_fields});

}  // namespace rows
}  // namespace idmill::detail
