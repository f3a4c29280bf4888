#include "idmill/chars.hpp"

#include <type_traits>

#include "text/kernels/kernel.hpp"

namespace idmill {
namespace {

// Kernels see an array of ids as bytes.
static_assert(sizeof(Uuid) == detail::id_size && std::is_trivially_copyable_v<Uuid>);
static_assert(sizeof(Ulid) == detail::id_size && std::is_trivially_copyable_v<Ulid>);

void require_records(std::size_t count, std::size_t width, std::size_t stride, std::size_t room) {
  if (stride < width) {
    detail::raise_invalid_argument("the stride is less than the width of an id's text");
  }
  if (!detail::holds_records(room, count, width, stride)) {
    detail::raise_invalid_argument("the text is too short for that many records");
  }
}

template <class Id>
void format_records(detail::Kernel::FormatMany format, std::span<const Id> ids,
                    std::span<char> text, std::size_t stride) {
  require_records(ids.size(), Id::text_size, stride, text.size());
  format(reinterpret_cast<const std::uint8_t*>(ids.data()), ids.size(), text.data(), stride);
}

template <class Id>
std::size_t parse_records(detail::Kernel::ParseMany parse, std::string_view text,
                          std::size_t stride, std::span<Id> ids) {
  require_records(ids.size(), Id::text_size, stride, text.size());
  const char* records = text.data();
  return parse(records, stride, reinterpret_cast<std::uint8_t*>(ids.data()), ids.size());
}

}  // namespace

ParseResult detail::uuid_fault(const char* first, const char* last) noexcept {
  Bytes unused{};
  const Progress progress = read_hex({first, last}, true, unused);
  return {first + progress.offset, progress.code};
}

ParseResult detail::ulid_fault(const char* first, const char* last) noexcept {
  Bytes unused{};
  const Progress progress = read_ulid({first, last}, unused);
  return {first + progress.offset, progress.code};
}

void format_many(std::span<const Uuid> ids, std::span<char> text, std::size_t stride) {
  format_records(detail::active_kernel().format_uuids, ids, text, stride);
}

void format_many(std::span<const Ulid> ids, std::span<char> text, std::size_t stride) {
  format_records(detail::active_kernel().format_ulids, ids, text, stride);
}

std::size_t parse_many(std::string_view text, std::size_t stride, std::span<Uuid> ids) {
  return parse_records(detail::active_kernel().parse_uuids, text, stride, ids);
}

std::size_t parse_many(std::string_view text, std::size_t stride, std::span<Ulid> ids) {
  return parse_records(detail::active_kernel().parse_ulids, text, stride, ids);
}

std::string_view kernel_name() noexcept { return detail::active_kernel().name; }

}  // namespace idmill
