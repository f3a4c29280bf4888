// The CPU is asked directly, because not every toolchain's runtime has __builtin_cpu_supports.

#ifdef __x86_64__

#include "text/kernels/x86.hpp"

#include <atomic>

#include "core/cpuid.hpp"

namespace idmill::detail::x86 {
namespace {

enum class Level { unknown, baseline, avx2, avx512_vbmi2 };

constexpr bool has_all(unsigned bits, unsigned wanted) noexcept {
  return (bits & wanted) == wanted;
}

Level ask_cpu() noexcept {
  if (!has_all(cpuid(1).ecx, bit_OSXSAVE | bit_AVX | bit_SSSE3)) {
    return Level::baseline;
  }
  constexpr unsigned ymm_registers = 0x06;
  constexpr unsigned zmm_and_mask_registers = 0xe0;
  unsigned saved = 0;
  asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  const CpuidLeaf features = cpuid(7);
  if (!has_all(saved, ymm_registers) || !has_all(features.ebx, bit_AVX2)) {
    return Level::baseline;
  }
  const bool wide = has_all(saved, zmm_and_mask_registers) &&
                    has_all(features.ebx, bit_BMI2 | bit_AVX512F | bit_AVX512BW | bit_AVX512VL) &&
                    has_all(features.ecx, bit_AVX512VBMI | bit_AVX512VBMI2);
  return wide ? Level::avx512_vbmi2 : Level::avx2;
}

/// Each question takes microseconds in a virtual machine.
Level cpu_level() noexcept {
  static constinit std::atomic<Level> level{Level::unknown};
  if (level == Level::unknown) {
    level = ask_cpu();
  }
  return level;
}

}  // namespace

bool has_avx2() noexcept { return cpu_level() >= Level::avx2; }
bool has_avx512_vbmi2() noexcept { return cpu_level() >= Level::avx512_vbmi2; }

}  // namespace idmill::detail::x86

#endif
