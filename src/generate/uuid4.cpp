#include <memory>

#include "generate/random_ids.hpp"

namespace idmill {
namespace detail {
namespace {

class Uuid4Maker final : public Maker<Uuid> {
 public:
  explicit Uuid4Maker(Uuid4Options options) : sources_(std::move(options.entropy)) {}

  Errc fill(std::span<Uuid> ids) override { return fill_random_uuid4(sources_, ids); }

  Errc fill_at(PreciseTime /*time*/, std::span<Uuid> /*ids*/) override {
    return Errc::invalid_argument;
  }

 private:
  Sources sources_;
};

}  // namespace
}  // namespace detail

Uuid4Generator::Uuid4Generator(Uuid4Options options)
    : Generator(std::make_unique<detail::Uuid4Maker>(std::move(options))) {}

}  // namespace idmill
