#include "analysis/inspect/fields.hpp"

#include <algorithm>
#include <array>

#include "analysis/plausible.hpp"

namespace idmill::detail {
namespace {

struct FieldShape {
  std::string_view name;
  FieldRole role;
  int bits;
};

constexpr FieldShape version_field{"ver", FieldRole::version, 4};
constexpr FieldShape variant_field{"var", FieldRole::variant, 2};
constexpr FieldShape sequence_field{"clock_seq", FieldRole::sequence, 14};
constexpr FieldShape node_field{"node", FieldRole::node, 48};

std::vector<FieldShape> three_parts(FieldRole role, std::string_view high, std::string_view middle,
                                    std::string_view low) {
  return {{high, role, 48}, version_field, {middle, role, 12}, variant_field, {low, role, 62}};
}

std::vector<FieldShape> gregorian_parts(std::string_view first, std::string_view last) {
  constexpr FieldRole time = FieldRole::time;
  return {{first, time, 32}, {"time_mid", time, 16}, version_field, {last, time, 12},
          variant_field,     sequence_field,         node_field};
}

std::vector<FieldShape> shapes_of(Kind kind) {
  using enum FieldRole;
  switch (kind) {
    case Kind::v1:
      return gregorian_parts("time_low", "time_high");
    case Kind::v6:
      return gregorian_parts("time_high", "time_low");
    case Kind::v3:
      return three_parts(hash, "md5_high", "md5_mid", "md5_low");
    case Kind::v4:
      return three_parts(random, "random_a", "random_b", "random_c");
    case Kind::v5:
      return three_parts(hash, "sha1_high", "sha1_mid", "sha1_low");
    case Kind::v7:
      return {{"unix_ts_ms", time, 48},
              version_field,
              {"rand_a", random, 12},
              variant_field,
              {"rand_b", random, 62}};
    case Kind::v8:
      return three_parts(other, "custom_a", "custom_b", "custom_c");
    case Kind::ulid:
      return {{"timestamp", time, 48}, {"randomness", random, 80}};
    default:
      return {{"bits", other, 128}};
  }
}

/// `bits` bits as hex, the first digit taking what is left over.
std::string hex_of_bits(const Bytes& bytes, int first_bit, int bits) {
  std::string text;
  unsigned digit = 0;
  for (int i = 0; i < bits; ++i) {
    const int at = first_bit + i;
    const unsigned byte = bytes[static_cast<std::size_t>(at / 8)];
    digit = digit * 2 + ((byte >> (7 - at % 8)) & 1U);
    if ((bits - 1 - i) % 4 == 0) {
      text += hex_digits[digit];
      digit = 0;
    }
  }
  return text;
}

std::string value_of_field(const Uuid& id, const FieldShape& shape, int first_bit) {
  if (shape.role == FieldRole::version) {
    return std::to_string(id.version());
  }
  if (shape.role == FieldRole::variant) {
    return "0b10, RFC 9562";
  }
  if (shape.role == FieldRole::node) {
    return node_text(id);
  }
  if (shape.role == FieldRole::time && shape.bits == 48) {
    return std::to_string(unix_time_of(id.bytes()).time_since_epoch().count());
  }
  return "0x" + hex_of_bits(id.bytes(), first_bit, shape.bits);
}

std::size_t uuid_offset_of_bit(int bit) {
  const int digit = bit / 4;
  constexpr std::array digits_before_hyphens{8, 12, 16, 20};
  return static_cast<std::size_t>(
      digit + std::ranges::count_if(digits_before_hyphens, [=](int n) { return digit >= n; }));
}

/// 26 digits hold 130 bits, of which the first two are zero.
std::size_t ulid_offset_of_bit(int bit) { return static_cast<std::size_t>(bit + 2) / 5; }

}  // namespace

std::string node_text(const Uuid& id) {
  std::string text;
  for (int bit = 80; bit < 128; bit += 8) {
    text += (text.empty() ? "" : ":") + hex_of_bits(id.bytes(), bit, 8);
  }
  return text;
}

std::vector<Field> fields_of(const Identity& identity, std::string_view text) {
  std::vector<Field> fields;
  if (!identity.decoded) {
    const bool random = identity.kind == Kind::nanoid;
    fields.push_back(
        {.name = random ? "random" : "number",
         .role = random ? FieldRole::random : FieldRole::sequence,
         .size = text.size(),
         .value = std::to_string(text.size()) + (random ? " symbols" : " characters")});
    return fields;
  }
  const auto& [id, form, prefix] = *identity.decoded;
  if (!prefix.empty()) {
    fields.push_back({"prefix", FieldRole::prefix, 0, 0, 0, prefix.size(), std::string(prefix)});
  }
  const bool crockford = form == Form::ulid || form == Form::type_id;
  const auto offset_of = [&](int bit) {
    return crockford ? text.size() - ulid_text_size + ulid_offset_of_bit(bit)
                     : uuid_offset_of_bit(bit);
  };
  int bit = 0;
  std::size_t taken = 0;
  for (const FieldShape& shape :
       shapes_of(form == Form::type_id ? marked_kind(id) : identity.kind)) {
    const std::size_t offset = std::max(offset_of(bit), taken);
    taken = offset_of(bit + shape.bits - 1) + 1;
    fields.push_back({std::string(shape.name), shape.role, bit, shape.bits, offset, taken - offset,
                      value_of_field(id, shape, bit)});
    bit += shape.bits;
  }
  return fields;
}

}  // namespace idmill::detail
