// The free functions. Those that make one id handle the usual case themselves, and leave all else
// (a new millisecond, an empty pool, a fork, an error) to the function that fills a batch.

#include <algorithm>
#include <atomic>
#include <cstring>

#include "generate/counted_ids.hpp"
#include "generate/gregorian.hpp"
#include "generate/nanoid.hpp"
#include "generate/random_ids.hpp"
#include "generate/ulid.hpp"
#include "idmill/generate.hpp"
#include "platform/clock.hpp"
#include "platform/entropy.hpp"
#include "platform/process.hpp"
#include "platform/threads.hpp"
#include "text/kernels/kernel.hpp"

namespace idmill {
namespace detail {
namespace {

constexpr SlotScheme shared_counter_scheme{1U << long_index_bits, SlotScheme::Start::random,
                                           unix_limits(64 - long_index_bits)};
constexpr std::uint32_t last_shared_index = shared_counter_scheme.per_ms - 1;
constexpr SymbolTable default_symbol_table(Alphabet::default_symbols);

template <class T>
struct alignas(cache_line_size) OnOwnCacheLine {
  T value{};
};

/// The last id's slot: 44 bits of milliseconds, then the index. Being one word that only grows, it
/// orders the ids of all threads with no stronger ordering of memory than `relaxed`.
template <class Id>
constinit OnOwnCacheLine<std::atomic<std::uint64_t>> last_shared_slot;
constinit OnOwnCacheLine<UlidSequence> shared_ulids;
constinit OnOwnCacheLine<GregorianSequence> shared_gregorians;

constexpr Slot unpack_slot(std::uint64_t word) noexcept {
  return {static_cast<std::int64_t>(word >> long_index_bits),
          static_cast<std::uint32_t>(word & last_shared_index)};
}

constexpr std::uint64_t pack_slot(Slot slot) noexcept {
  return static_cast<std::uint64_t>(slot.unix_ms) << long_index_bits | slot.index;
}

template <class Id, IdInSlot<Id> id_in_slot>
Errc fill_shared_counted(std::span<Id> ids) {
  Sources sources;
  Errc code = Errc::ok;
  while (code == Errc::ok && !ids.empty()) {
    std::uint64_t last = last_shared_slot<Id>.value.load(std::memory_order_acquire);
    SlotRun run;
    code = next_slots(shared_counter_scheme, unpack_slot(last), ids.size(), sources, run);
    if (code == Errc::ok &&
        last_shared_slot<Id>.value.compare_exchange_strong(last, pack_slot(run.last()))) {
      code = write_run<Id, id_in_slot>(run, sources, ids.data());
      ids = ids.subspan(run.count);
    }
  }
  return code;
}

/// Calls `fill` on parts of `ids`, and lets go of the lock between them so that others get a turn.
template <class Id, class Fill>
Errc fill_under_lock(std::atomic<bool>& lock, std::span<Id> ids, Fill fill) {
  // Few bytes are needed, and setting a pool up takes locks that must not be nested in this one.
  Sources sources(kernel_entropy);
  Errc code = watch_forks() ? Errc::ok : Errc::entropy_failure;
  while (code == Errc::ok && !ids.empty()) {
    const auto part = ids.first(std::min(ids.size(), longest_run));
    const ForkAwareLock held(lock);
    code = fill(sources, part);
    ids = ids.subspan(part.size());
  }
  return code;
}

template <class T>
void clear_and_raise_unless_ok(Errc code, std::span<T> output) {
  if (code != Errc::ok) {
    std::fill(output.begin(), output.end(), T{});
    raise(code);
  }
}

void fill_shared_gregorian(GregorianVersion version, std::span<Uuid> ids) {
  const auto fill = [version](Sources& sources, std::span<Uuid> part) {
    return shared_gregorians.value.fill(version, sources, part);
  };
  clear_and_raise_unless_ok(fill_under_lock(fork_wiped.gregorian_lock, ids, fill), ids);
}

template <class Id>
[[gnu::noinline]] Id one_from(void (&fill)(std::span<Id>)) {
  Id id;
  fill({&id, 1});
  return id;
}

template <class Id, IdInSlot<Id> id_in_slot>
[[gnu::always_inline]] inline Id one_counted(void (&fill)(std::span<Id>)) {
  // Unsigned, so that a time before 1970 counts as a new millisecond and fails as such.
  const auto now = static_cast<std::uint64_t>(current_unix_ms());
  EntropyPool& pool = entropy_pool;
  if (pool.has(counted_random_size)) [[likely]] {
    std::atomic<std::uint64_t>& shared = last_shared_slot<Id>.value;
    std::uint64_t last = shared.load(std::memory_order_relaxed);
    while (now <= last >> long_index_bits && unpack_slot(last).index != last_shared_index) {
      if (replace_if_unchanged(shared, last, last + 1)) [[likely]] {
        return id_in_slot(unpack_slot(last + 1), pool.take(counted_random_size));
      }
    }
  }
  return one_from(fill);
}

template <GregorianVersion version>
Uuid one_gregorian(void (&fill)(std::span<Uuid>)) {
  const PreciseTime now = system_time();
  {
    const ForkAwareLock held(fork_wiped.gregorian_lock);
    if (const auto id = shared_gregorians.value.next_in_millisecond(version, now, fork_wiped.epoch))
        [[likely]] {
      return *id;
    }
  }
  return one_from(fill);
}

template <class Id>
Id one_random_at(Instant time) {
  Sources sources;
  Id id;
  raise_unless_ok(fill_random_at(time.time(), sources, std::span(&id, 1)));
  return id;
}

Uuid one_gregorian_at(GregorianVersion version, Instant time) {
  Sources sources;
  Uuid id;
  raise_unless_ok(fill_gregorian_at(version, time.time(), sources, {&id, 1}));
  return id;
}

[[gnu::noinline]] void draw_default_symbols(std::span<char> symbols) {
  Sources sources;
  clear_and_raise_unless_ok(draw_symbols(default_symbol_table, sources, symbols), symbols);
}

}  // namespace
}  // namespace detail

Uuid uuid7() {
  return detail::one_counted<Uuid, detail::uuid7_in_slot<detail::long_index_bits>>(fill_uuid7);
}

void fill_uuid7(std::span<Uuid> ids) {
  detail::clear_and_raise_unless_ok(
      detail::fill_shared_counted<Uuid, detail::uuid7_in_slot<detail::long_index_bits>>(ids), ids);
}

Uuid uuid4() {
  detail::EntropyPool& pool = detail::entropy_pool;
  if (!pool.has(sizeof(Bytes))) [[unlikely]] {
    return detail::one_from(fill_uuid4);
  }
  Bytes random;
  std::memcpy(random.data(), pool.take(sizeof random), sizeof random);
  return Uuid(detail::uuid4_pattern.over(random));
}

void fill_uuid4(std::span<Uuid> ids) {
  detail::Sources sources;
  detail::clear_and_raise_unless_ok(detail::fill_random_uuid4(sources, ids), ids);
}

Uuid uuid1() { return detail::one_gregorian<detail::GregorianVersion::v1>(fill_uuid1); }
Uuid uuid6() { return detail::one_gregorian<detail::GregorianVersion::v6>(fill_uuid6); }
void fill_uuid1(std::span<Uuid> ids) {
  detail::fill_shared_gregorian(detail::GregorianVersion::v1, ids);
}
void fill_uuid6(std::span<Uuid> ids) {
  detail::fill_shared_gregorian(detail::GregorianVersion::v6, ids);
}

Ulid ulid() { return detail::one_counted<Ulid, detail::ulid_in_slot>(fill_ulid); }

void fill_ulid(std::span<Ulid> ids) {
  detail::clear_and_raise_unless_ok(detail::fill_shared_counted<Ulid, detail::ulid_in_slot>(ids),
                                    ids);
}

Ulid monotonic_ulid() {
  const std::int64_t now = detail::current_unix_ms();
  {
    const detail::ForkAwareLock held(detail::fork_wiped.ulid_lock);
    detail::UlidSequence& sequence = detail::shared_ulids.value;
    if (sequence.only_increments(now, detail::fork_wiped.epoch)) [[likely]] {
      return sequence.increment();
    }
  }
  return detail::one_from(fill_monotonic_ulid);
}

void fill_monotonic_ulid(std::span<Ulid> ids) {
  const auto fill = [](detail::Sources& sources, std::span<Ulid> part) {
    return detail::shared_ulids.value.fill(sources, part);
  };
  detail::clear_and_raise_unless_ok(
      detail::fill_under_lock(detail::fork_wiped.ulid_lock, ids, fill), ids);
}

std::string nanoid(std::size_t length) {
  detail::require_nanoid_length(length);
  std::string id(length, '\0');
  fill_nanoid(id);
  return id;
}

std::string nanoid(std::size_t length, const Alphabet& alphabet) {
  detail::require_nanoid_length(length);
  detail::Sources sources;
  std::string id;
  detail::raise_unless_ok(detail::NanoidWriter(length, alphabet).append(sources, 1, {}, id));
  return id;
}

void fill_nanoid(std::span<char> symbols) {
  static_assert(detail::default_symbol_table.limit == detail::SymbolTable::byte_values,
                "every byte must give a symbol");
  detail::EntropyPool& pool = detail::entropy_pool;
  if (!pool.has(symbols.size())) [[unlikely]] {
    detail::draw_default_symbols(symbols);
    return;
  }
  detail::encode_symbols(detail::default_symbol_table, pool.take(symbols.size()), symbols.size(),
                         symbols.data());
}

Uuid uuid7_at(Instant time) { return detail::one_random_at<Uuid>(time); }
Ulid ulid_at(Instant time) { return detail::one_random_at<Ulid>(time); }
Uuid uuid1_at(Instant time) { return detail::one_gregorian_at(detail::GregorianVersion::v1, time); }
Uuid uuid6_at(Instant time) { return detail::one_gregorian_at(detail::GregorianVersion::v6, time); }

}  // namespace idmill
