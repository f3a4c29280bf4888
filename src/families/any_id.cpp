#include "idmill/any_id.hpp"

#include <bit>

#include "families/family.hpp"

namespace idmill {
namespace detail {
namespace {

using NumberBytes = std::array<std::uint8_t, sizeof(std::uint64_t)>;

template <class Array>
Array leading_bytes(const AnyId& id) noexcept {
  Array bytes{};
  std::copy_n(id.bytes().begin(), std::min(bytes.size(), id.bytes().size()), bytes.begin());
  return bytes;
}

}  // namespace

Uuid uuid_of(const AnyId& id) noexcept { return Uuid(leading_bytes<Bytes>(id)); }

std::string hex_of(const AnyId& id) {
  std::string text;
  for (const std::uint8_t byte : id.bytes()) {
    text += {hex_digits[byte >> 4U], hex_digits[byte & 0xfU]};
  }
  return text;
}

AnyId to_any_id(std::uint64_t number, Kind kind) noexcept {
  return {{}, kind, std::bit_cast<NumberBytes>(big_endian(number))};
}

std::uint64_t number_of(const AnyId& id) noexcept {
  return big_endian(std::bit_cast<std::uint64_t>(leading_bytes<NumberBytes>(id)));
}

}  // namespace detail

Result<AnyId> AnyId::parse(std::string_view text, Kind kind) {
  const detail::Family& family = detail::family_of(kind);
  if (family.parse == nullptr) {
    return Failure{Errc::invalid_argument, std::string(family.name()) + " ids have no set width"};
  }
  return family.parse(family, text);
}

Result<AnyId> AnyId::from_bytes(std::span<const std::uint8_t> bytes, Kind kind) {
  const detail::Family& family = detail::family_of(kind);
  if (family.width == 0) {
    return parse({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, kind);
  }
  if (bytes.size() != family.width) {
    return Failure{Errc::invalid_length, "expected " + std::to_string(family.width) +
                                             " bytes, found " + std::to_string(bytes.size())};
  }
  return AnyId({}, kind, bytes);
}

std::string AnyId::to_string() const {
  const detail::Family& family = detail::family_of(kind_);
  return family.format != nullptr && size_ > 0 ? family.format(*this) : "";
}

std::optional<PreciseTime> AnyId::time(const KindSpec& spec) const {
  const Result<detail::Family> family = detail::family_of({kind_, spec.flavor, spec.epoch});
  return family && family->has_time() ? family->time(*family, *this) : std::nullopt;
}

}  // namespace idmill
