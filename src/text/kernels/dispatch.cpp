#include <array>
#include <cstdlib>

#include "text/kernels/kernel.hpp"

namespace idmill::detail {
namespace {

constexpr std::array kernels_by_speed{
#ifdef __x86_64__
    &avx512::kernel,
    &avx2::kernel,
#elif defined(__aarch64__)
    &neon::kernel,
#endif
    &portable::kernel,
};

template <auto routine>
constexpr auto after_choosing =
    [](auto... arguments) noexcept { return (active_kernel().*routine)(arguments...); };

/// Stands in until the first call. Being a constant, it is there before any constructor runs.
constexpr Kernel unchosen_kernel{
    {after_choosing<&Kernel::format_uuid>, after_choosing<&Kernel::format_ulid>,
     after_choosing<&Kernel::parse_uuid>, after_choosing<&Kernel::parse_ulid>},
    after_choosing<&Kernel::format_uuids>,
    after_choosing<&Kernel::format_ulids>,
    after_choosing<&Kernel::parse_uuids>,
    after_choosing<&Kernel::parse_ulids>,
    [](const SymbolTable& table, auto... rest) noexcept {
      return active_kernel().encode_symbols(table, rest...);
    },
};

void inline_as(const Kernel& kernel) noexcept {
  __atomic_store_n(&inlines_ssse3, &kernel != &portable::kernel, __ATOMIC_RELAXED);
}

#ifdef __x86_64__
// Inlined code makes no first call. Until this has run it uses SSE2, with the same results.
[[gnu::constructor]] void choose_inlined_code() noexcept {
  inline_as(choose_kernel(requested_kernel()));
}
#endif

}  // namespace

constinit const IdRoutines* active_routines = &unchosen_kernel;
constinit bool inlines_ssse3 = false;

std::span<const Kernel* const> built_kernels() noexcept { return kernels_by_speed; }

const Kernel& choose_kernel(std::string_view name) noexcept {
  const Kernel* fastest = nullptr;
  for (const Kernel* kernel : kernels_by_speed) {
    if (kernel->runs_here() && (fastest == nullptr || kernel->name == name)) {
      fastest = kernel;
    }
  }
  return fastest ? *fastest : portable::kernel;
}

std::string_view requested_kernel() noexcept {
#ifdef __wasm__
  return {};
#else
  const char* name = std::getenv("IDMILL_KERNEL");
  return name ? name : "";
#endif
}

const Kernel& active_kernel() noexcept {
  // Threads that race here all choose the same constant table, so no lock is needed.
  if (&id_routines() == &unchosen_kernel) {
    use_kernel(choose_kernel(requested_kernel()));
  }
  return static_cast<const Kernel&>(id_routines());
}

void use_kernel(const Kernel& kernel) noexcept {
  const IdRoutines* routines = &kernel;
  __atomic_store_n(&active_routines, routines, __ATOMIC_RELAXED);
  inline_as(kernel);
}

}  // namespace idmill::detail
