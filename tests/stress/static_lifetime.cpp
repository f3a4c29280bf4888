// Makes ids before main and after it. The first object is built before anything sets OpenSSL up, so
// it is destroyed after every exit handler.

#include <cstdlib>

#include "stress/every_kind.hpp"

namespace {

class MakesIds {
 public:
  explicit MakesIds(bool when_built) noexcept {
    if (when_built) {
      make();
    }
  }
  MakesIds(const MakesIds&) = delete;
  MakesIds& operator=(const MakesIds&) = delete;
  ~MakesIds() { make(); }

 private:
  static void make() noexcept {
    static idmill::Uuid last;
    const idmill::Uuid next = idmill::uuid7();
    if (next <= last || !idmill::test::every_kind_works(3000)) {
      std::abort();
    }
    last = next;
  }
};

[[gnu::init_priority(101)]] const MakesIds outermost(false);
[[gnu::init_priority(101)]] const MakesIds earliest(true);
const MakesIds ordinary(true);

}  // namespace

int main() { const MakesIds in_main(true); }
