#pragma once

// What an x86 CPU says of itself.

#include <cpuid.h>

namespace idmill::detail {

struct CpuidLeaf {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
};

/// Zeros for a leaf that the CPU lacks.
inline CpuidLeaf cpuid(unsigned number) noexcept {
  CpuidLeaf leaf;
  __get_cpuid_count(number, 0, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
  return leaf;
}

}  // namespace idmill::detail
