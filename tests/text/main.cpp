#include <gtest/gtest.h>

#include <iostream>

#include "text/kernels/kernel.hpp"

// Runs every test on each kernel that the CPU has, or on the one that IDMILL_KERNEL names.
int main(int argc, char** argv) {
  using idmill::detail::Kernel;
  testing::InitGoogleTest(&argc, argv);
  const std::string_view requested = idmill::detail::requested_kernel();
  int runs = 0;
  int failures = 0;
  for (const Kernel* kernel : idmill::detail::built_kernels()) {
    if (kernel->runs_here() && (requested.empty() || requested == kernel->name)) {
      std::cout << "Kernel: " << kernel->name << '\n';
      idmill::detail::use_kernel(*kernel);
      failures += RUN_ALL_TESTS();
      ++runs;
    }
  }
  if (runs == 0) {
    std::cerr << "This CPU has no kernel named " << requested << '\n';
  }
  return runs > 0 && failures == 0 ? 0 : 1;
}
