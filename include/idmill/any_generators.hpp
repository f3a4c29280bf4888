#pragma once

// New ids of other systems' kinds: KSUID, MongoDB's ObjectId, XID and Snowflake.

#include <cstdint>
#include <memory>
#include <optional>

#include "idmill/any_id.hpp"
#include "idmill/export.h"
#include "idmill/generators.hpp"

namespace idmill {

/// These three are safe across threads and fork, and throw as `uuid7` does.
///
/// A KSUID has 128 random bits. In an ObjectId and an XID, the 64 bits after the time are drawn
/// once for each thread and then count up, so their neighbours can be guessed. They hold no host
/// name or process id.
IDMILL_API AnyId ksuid();
IDMILL_API AnyId object_id();
IDMILL_API AnyId xid();

struct AnyIdOptions {
  Clock clock{};
  Entropy entropy{};
};

/// The same with a clock and entropy of its own. It belongs to one thread at a time.
class IDMILL_API AnyIdGenerator : public Generator<AnyId> {
 public:
  /// Throws Errc::invalid_argument unless `kind` is Kind::ksuid, object_id or xid.
  explicit AnyIdGenerator(Kind kind, AnyIdOptions options = {});
};

struct SnowflakeOptions {
  /// One or the other. With neither, it is Twitter's. Mastodon's has no node, and is not made.
  std::optional<Flavor> flavor{};
  std::optional<Timestamp> epoch{};
  /// Several threads may call it at once.
  Clock clock{};
};

/// A Snowflake has no random bits. Ids are unique only while no two generators have one node at the
/// same time, and while the clock is not set back between one generator and the next for that node.
///
/// Threads may share a generator, whose ids strictly increase. A forked child would share its node,
/// so there, and after `reseed`, it fails: make another.
class IDMILL_API SnowflakeGenerator {
 public:
  /// Fails with Errc::invalid_argument for a node that the flavor has no room for.
  static Result<SnowflakeGenerator> make(std::uint64_t node, SnowflakeOptions options = {});

  SnowflakeGenerator(SnowflakeGenerator&& other) noexcept;
  SnowflakeGenerator& operator=(SnowflakeGenerator&& other) noexcept;
  ~SnowflakeGenerator();

  std::uint64_t next() { return *try_next(); }

  /// Waits for the clock when a tick's sequence is used up. Fails with Errc::clock_moved_back when
  /// the clock is then over 100 ms behind, with Errc::overflow when it has stopped, with
  /// Errc::time_out_of_range, and with Errc::invalid_argument after a fork.
  Result<std::uint64_t> try_next();

 private:
  struct State;
  explicit SnowflakeGenerator(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace idmill
