#include "idmill/layout.hpp"

#include <cstdint>

#include "core/byte_order.hpp"

namespace idmill {
namespace {

// A v7, and its sqlserver layout in the order in which SQL Server compares the bytes:
//
//   v7   time:48 | version:4 a:12  | variant:2 b:10 c:52
//   key  time:48 | variant:2 a:12 b:2 | b:8 version:4 c:52
constexpr std::uint64_t sqlguid_time_mask = ~std::uint64_t{0xffff};
constexpr std::uint64_t sqlguid_c_mask = (std::uint64_t{1} << 52) - 1;
constexpr std::uint64_t sqlguid_variant = std::uint64_t{2} << 14;
constexpr std::uint64_t sqlguid_version = std::uint64_t{8} << 52;

Uuid to_sqlserver_layout(const Uuid& v7) noexcept {
  const auto [high, low] = detail::words_of(v7.bytes());
  const std::uint64_t a = high & 0xfff;
  const std::uint64_t b = (low >> 52) & 0x3ff;
  const detail::Words key{(high & sqlguid_time_mask) | sqlguid_variant | (a << 2) | (b >> 8),
                          (b << 56) | sqlguid_version | (low & sqlguid_c_mask)};
  return Uuid(detail::unpermute(detail::bytes_of(key), detail::sqlguid_byte_order));
}

Uuid from_sqlserver_layout(const Uuid& v8) noexcept {
  const auto [high, low] =
      detail::words_of(detail::permute(v8.bytes(), detail::sqlguid_byte_order));
  const std::uint64_t a = (high >> 2) & 0xfff;
  const std::uint64_t b = ((high & 3) << 8) | (low >> 56);
  const detail::Words v7{(high & sqlguid_time_mask) | a, (b << 52) | (low & sqlguid_c_mask)};
  return Uuid(detail::bytes_of(detail::stamp(v7, 7)));
}

}  // namespace

Result<Uuid> apply_layout(const Uuid& id, Layout layout) {
  switch (layout) {
    case Layout::dotnet:
      return Uuid(detail::permute(id.bytes(), detail::dotnet_byte_order));
    case Layout::mysql_swap:
      return Uuid(detail::permute(id.bytes(), detail::swap_byte_order));
    case Layout::java_legacy:
      return Uuid(detail::permute(id.bytes(), detail::java_byte_order));
    case Layout::sqlserver:
      if (id.variant() != Variant::rfc || id.version() != 7) {
        return Failure{Errc::wrong_version, "only a v7 has a sqlserver layout"};
      }
      return to_sqlserver_layout(id);
    case Layout::rfc:
      break;
  }
  return id;
}

Result<Uuid> undo_layout(const Uuid& stored, Layout layout) {
  switch (layout) {
    case Layout::dotnet:
      return Uuid(detail::unpermute(stored.bytes(), detail::dotnet_byte_order));
    case Layout::mysql_swap:
      return Uuid(detail::unpermute(stored.bytes(), detail::swap_byte_order));
    case Layout::java_legacy:
      return Uuid(detail::unpermute(stored.bytes(), detail::java_byte_order));
    case Layout::sqlserver:
      if (stored.variant() != Variant::rfc || stored.version() != 8) {
        return Failure{Errc::wrong_version, "an id in the sqlserver layout is a v8; this is not"};
      }
      return from_sqlserver_layout(stored);
    case Layout::rfc:
      break;
  }
  return stored;
}

}  // namespace idmill
