#include "idmill/order.hpp"

#include "core/byte_order.hpp"

namespace idmill {

Bytes sort_key(const Uuid& id, Order order) noexcept {
  Bytes bytes = id.bytes();
  switch (order) {
    case Order::sqlserver:
      return detail::permute(bytes, detail::sqlguid_byte_order);
    case Order::mariadb:
      return mariadb_fate(id) == MariadbFate::reordered
                 ? detail::permute(bytes, detail::mariadb_byte_order)
                 : bytes;
    case Order::java:
      // Java compares two signed halves.
      bytes[0] ^= 0x80U;
      bytes[8] ^= 0x80U;
      break;
    case Order::dotnet_bytes:
      return detail::permute(bytes, detail::dotnet_byte_order);
    case Order::mysql_swap:
      return detail::permute(bytes, detail::swap_byte_order);
    case Order::bytes:
      break;
  }
  return bytes;
}

std::weak_ordering compare(const Uuid& a, const Uuid& b, Order order) noexcept {
  return Uuid(sort_key(a, order)) <=> Uuid(sort_key(b, order));
}

MariadbFate mariadb_fate(const Uuid& id) noexcept {
  const Bytes bytes = id.bytes();
  if (bytes[6] >= 0x01 && bytes[6] <= 0x5f && bytes[8] >= 0x80) {
    return MariadbFate::reordered;
  }
  // Reordering exchanges bytes 6 and 8, so these are how MariaDB knows a reordered record.
  if (bytes[6] >= 0x80 && bytes[8] >= 0x01 && bytes[8] <= 0x80) {
    return MariadbFate::refused;
  }
  return MariadbFate::kept;
}

Uuid mariadb_read_back(const Uuid& id) noexcept {
  return mariadb_fate(id) == MariadbFate::refused
             ? Uuid(detail::unpermute(id.bytes(), detail::mariadb_byte_order))
             : id;
}

}  // namespace idmill
