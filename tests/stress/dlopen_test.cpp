// The plugin has a copy of the library to itself, as a database extension does.

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "support/child.hpp"
#include "support/live_generators.hpp"

namespace idmill::test {
namespace {

class Plugin {
 public:
  Plugin() = default;
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  ~Plugin() {
    if (handle_) {
      dlclose(handle_);
    }
  }

  /// Enough that the calling thread gets a pool.
  bool makes_ids() const {
    using MakeIds = bool(std::size_t);
    return handle_ != nullptr && reinterpret_cast<MakeIds*>(dlsym(handle_, "make_ids"))(300);
  }

  static bool is_loaded() {
    void* handle = dlopen(IDMILL_PLUGIN, RTLD_NOW | RTLD_NOLOAD);
    return handle != nullptr && dlclose(handle) == 0;
  }

 private:
  void* handle_ = dlopen(IDMILL_PLUGIN, RTLD_NOW | RTLD_LOCAL);
};

TEST(Dlopen, LeavesNoHandlerBehindWhenUnloaded) {
  for (std::size_t round = 0; round < quick_or_long(10, 2000); ++round) {
    {
      const Plugin plugin;
      std::thread([&] { EXPECT_TRUE(plugin.makes_ids()); }).join();
    }
    ASSERT_FALSE(Plugin::is_loaded());
    ASSERT_TRUE(succeeds(start_child([] { uuid7(); })));
  }
}

TEST(Dlopen, AThreadWithAPoolMayOutliveDlclose) {
  std::promise<void> used;
  std::promise<void> closed;
  std::thread thread;
  {
    const Plugin plugin;
    thread = std::thread([&] {
      EXPECT_TRUE(plugin.makes_ids());
      used.set_value();
      closed.get_future().wait();
    });
    used.get_future().wait();
  }
  closed.set_value();
  thread.join();
}

}  // namespace
}  // namespace idmill::test
