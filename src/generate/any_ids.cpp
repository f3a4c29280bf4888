// KSUID, ObjectId and XID: a time, and then bits that are random or that count.

#include <memory>
#include <utility>

#include "families/parts.hpp"
#include "generate/sources.hpp"
#include "idmill/any_generators.hpp"

namespace idmill {
namespace detail {
namespace {

/// The last 64 bits of an ObjectId or XID. Their own libraries let the 24-bit counter wrap, which
/// repeats ids at 17 million a second, or at a fixed time. Here it carries into the bits before it.
class CountingTail {
 public:
  Errc next(Sources& sources, std::span<std::uint8_t, 8> tail) {
    if (const std::uint64_t epoch = entropy_epoch(); epoch != epoch_) {
      if (const Errc code = sources.random(tail); code != Errc::ok) {
        return code;
      }
      last_ = number_of({{}, {}, tail});
      epoch_ = epoch;
    }
    const AnyId bytes = to_any_id(++last_, {});
    std::ranges::copy(bytes.bytes(), tail.begin());
    return Errc::ok;
  }

 private:
  std::uint64_t last_ = 0;
  std::uint64_t epoch_ = 0;
};

Errc make_any_id(const Family& family, PreciseTime time, Sources& sources, CountingTail& tail,
                 AnyId& id) {
  IdBuffer buffer{};
  const std::span rest = std::span(buffer).first(family.width);
  const Errc code =
      family.random_bits > 0
          ? sources.random(rest.last(static_cast<std::size_t>(family.random_bits / 8)))
          : tail.next(sources, rest.last<8>());
  if (code != Errc::ok) {
    return code;
  }
  const Result<AnyId> made = family.make(family, time, rest);
  if (!made) {
    return made.error().code;
  }
  id = *made;
  return Errc::ok;
}

class AnyIdMaker final : public Maker<AnyId> {
 public:
  AnyIdMaker(Kind kind, AnyIdOptions options)
      : family_(&family_of(kind)), sources_(std::move(options.entropy), std::move(options.clock)) {
    if (!family_->generated || family_->form || family_->numeric || family_->make == nullptr) {
      raise({Errc::invalid_argument, "an AnyIdGenerator makes a ksuid, an objectid or an xid"});
    }
  }

  Errc fill(std::span<AnyId> ids) override {
    Errc code = Errc::ok;
    for (std::size_t i = 0; i < ids.size() && code == Errc::ok; ++i) {
      PreciseTime time;
      code = sources_.now(unix_48_bit_limits, time);
      code = code == Errc::ok ? fill_at(time, ids.subspan(i, 1)) : code;
    }
    return code;
  }

  Errc fill_at(PreciseTime time, std::span<AnyId> ids) override {
    Errc code = Errc::ok;
    for (std::size_t i = 0; i < ids.size() && code == Errc::ok; ++i) {
      code = make_any_id(*family_, time, sources_, tail_, ids[i]);
    }
    return code;
  }

 private:
  const Family* family_;
  Sources sources_;
  CountingTail tail_;
};

AnyId any_id_of_thread(Kind kind) {
  static constinit thread_local CountingTail tail;
  Sources sources;
  AnyId id;
  raise_unless_ok(make_any_id(family_of(kind), system_time(), sources, tail, id));
  return id;
}

}  // namespace
}  // namespace detail

AnyId ksuid() { return detail::any_id_of_thread(Kind::ksuid); }
AnyId object_id() { return detail::any_id_of_thread(Kind::object_id); }
AnyId xid() { return detail::any_id_of_thread(Kind::xid); }

AnyIdGenerator::AnyIdGenerator(Kind kind, AnyIdOptions options)
    : Generator(std::make_unique<detail::AnyIdMaker>(kind, std::move(options))) {}

}  // namespace idmill
