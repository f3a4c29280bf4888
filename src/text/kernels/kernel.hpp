#pragma once

// A kernel is the text routines for one instruction set. All kernels give the same results.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "idmill/detail/kernel.hpp"
#include "text/kernels/symbol_table.hpp"

namespace idmill::detail {

inline constexpr std::size_t id_size = 16;

struct Kernel : IdRoutines {
  using FormatMany = void (*)(const std::uint8_t* ids, std::size_t count, char* text,
                              std::size_t stride) noexcept;
  using ParseMany = std::size_t (*)(const char* text, std::size_t stride, std::uint8_t* ids,
                                    std::size_t count) noexcept;
  using Encode = std::size_t (*)(const SymbolTable& table, const std::uint8_t* random,
                                 std::size_t count, char* out) noexcept;

  FormatMany format_uuids;
  FormatMany format_ulids;
  ParseMany parse_uuids;
  ParseMany parse_ulids;
  Encode encode_symbols;
  bool (*runs_here)() noexcept;
  std::string_view name;
};

/// Whether `room` bytes hold `count` records of `width` bytes, each `stride` after the one before.
constexpr bool holds_records(std::size_t room, std::size_t count, std::size_t width,
                             std::size_t stride) noexcept {
  return count == 0 || (room >= width && count - 1 <= (room - width) / stride);
}

namespace portable {
extern const Kernel kernel;
}
namespace avx2 {
extern const Kernel kernel;
}
namespace avx512 {
extern const Kernel kernel;
}
namespace neon {
extern const Kernel kernel;
}

/// The kernels in this binary, fastest first, whether or not this CPU runs them.
std::span<const Kernel* const> built_kernels() noexcept;

/// The kernel of that name if this CPU runs it, and otherwise the fastest that it does run.
const Kernel& choose_kernel(std::string_view name) noexcept;

/// The value of IDMILL_KERNEL, or nothing. It was ignored if it differs from `kernel_name()`.
std::string_view requested_kernel() noexcept;

const Kernel& active_kernel() noexcept;

/// For tests and benchmarks. The CPU must run the kernel.
void use_kernel(const Kernel& kernel) noexcept;

/// Turns `count` random bytes into at most as many symbols, and returns how many: all of them when
/// the alphabet's size is a power of two. May write all `count` bytes of `out`, which must not
/// overlap `random`. Call it again for the symbols that are missing.
inline std::size_t encode_symbols(const SymbolTable& table, const std::uint8_t* random,
                                  std::size_t count, char* out) noexcept {
  return static_cast<const Kernel&>(id_routines()).encode_symbols(table, random, count, out);
}

}  // namespace idmill::detail
