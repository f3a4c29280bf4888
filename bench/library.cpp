// Measures idmill's public interface beside Boost.UUID, in one process.
// usage: library [PART-OF-A-NAME…]     prints each case's nanoseconds per id

#include <algorithm>
#include <array>
#include <boost/uuid.hpp>
#include <cstdio>
#include <idmill/chars.hpp>
#include <idmill/generate.hpp>
#include <latch>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#include "rounds.hpp"

namespace idmill::bench {
namespace {

namespace uuids = boost::uuids;

constexpr std::size_t batch = 4096;
constexpr std::size_t rounds = 40;
constexpr std::size_t uuid_stride = Uuid::text_size + 1;
constexpr std::size_t ulid_stride = Ulid::text_size + 1;

// Every library reads and writes buffers of the same size and alignment.
template <class T>
struct alignas(64) Batch : std::array<T, batch> {};
template <std::size_t stride>
struct alignas(64) Text : std::array<char, batch * stride> {
  char* record(std::size_t i) { return this->data() + i * stride; }
  std::string_view view() const { return {this->data(), this->size()}; }
};

Batch<Uuid> uuid_values;
Batch<Ulid> ulid_values;
Batch<uuids::uuid> boost_values;
Text<uuid_stride> uuid_text;
Text<ulid_stride> ulid_text;
Text<default_nanoid_length> nanoid_text;

uuids::time_generator_v7 boost_v7;
uuids::random_generator boost_v4;
std::mutex boost_mutex;

void require(bool good) {
  if (!good) [[unlikely]] {
    throw std::logic_error("a parser refused the benchmark's text");
  }
}

template <class Run>
Case whole(std::string_view name, Run run) {
  return {name, run, batch};
}

template <class Step>
Case each(std::string_view name, Step step) {
  return whole(name, [step] {
    for (std::size_t i = 0; i < batch; ++i) {
      step(i);
    }
  });
}

/// Reports the median, because the fastest round is one in which the threads did not overlap.
template <class Step>
Case on_two_threads(std::string_view name, std::size_t ids_per_step, Step step) {
  constexpr std::size_t steps = 131'072;
  const auto run = [=] {
    std::latch start(2);
    const auto work = [&] {
      start.arrive_and_wait();
      for (std::size_t done = 0; done < steps; done += ids_per_step) {
        step();
      }
    };
    const std::jthread other(work);
    work();
  };
  return {name, run, 2 * steps, 0.5};
}

template <auto make>
void make_one() {
  const auto id = make();
  keep(&id);
}

uuids::uuid locked_boost_v7() {
  const std::scoped_lock lock(boost_mutex);
  return boost_v7();
}

std::vector<Case> generation_cases() {
  return {
      each("Boost v7", [](auto i) { boost_values[i] = boost_v7(); }),
      each("Boost v4", [](auto i) { boost_values[i] = boost_v4(); }),
      each("uuid7()", [](auto i) { uuid_values[i] = uuid7(); }),
      whole("fill_uuid7", [] { fill_uuid7(uuid_values); }),
      each("uuid4()", [](auto i) { uuid_values[i] = uuid4(); }),
      whole("fill_uuid4", [] { fill_uuid4(uuid_values); }),
      each("ulid()", [](auto i) { ulid_values[i] = ulid(); }),
      each("fill_nanoid",
           [](auto i) { fill_nanoid({nanoid_text.record(i), default_nanoid_length}); }),
  };
}

template <class Id, std::size_t stride>
void write_one(const Id& id, Text<stride>& text, std::size_t i) {
  to_chars(text.record(i), text.record(i) + Id::text_size, id);
}

template <class Id>
void read_one(const char* text, Id& out) {
  const auto id = Id::try_parse({text, Id::text_size});
  require(id.has_value());
  out = *id;
}

std::vector<Case> text_cases() {
  return {
      each("Boost to_chars",
           [](auto i) {
             char* text = uuid_text.record(i);
             uuids::to_chars(boost_values[i], text, text + Uuid::text_size);
           }),
      each("Boost from_chars",
           [](auto i) {
             const char* text = uuid_text.record(i);
             require(bool(uuids::from_chars(text, text + Uuid::text_size, boost_values[i])));
           }),
      each("UUID to_chars", [](auto i) { write_one(uuid_values[i], uuid_text, i); }),
      whole("UUID format_many", [] { format_many(uuid_values, uuid_text, uuid_stride); }),
      each("UUID try_parse", [](auto i) { read_one(uuid_text.record(i), uuid_values[i]); }),
      whole("UUID parse_many",
            [] { require(parse_many(uuid_text.view(), uuid_stride, uuid_values) == batch); }),
      each("ULID to_chars", [](auto i) { write_one(ulid_values[i], ulid_text, i); }),
      whole("ULID format_many", [] { format_many(ulid_values, ulid_text, ulid_stride); }),
      each("ULID try_parse", [](auto i) { read_one(ulid_text.record(i), ulid_values[i]); }),
      whole("ULID parse_many",
            [] { require(parse_many(ulid_text.view(), ulid_stride, ulid_values) == batch); }),
  };
}

/// What no tuning can remove from a call.
std::vector<Case> limit_cases() {
  static void (*volatile nothing)() = [] {};
  return {
      each("limit: a call through a pointer", [](auto) { nothing(); }),
#ifdef __x86_64__
      each("limit: reading the cycle counter", [](auto) { __builtin_ia32_rdtsc(); }),
#endif
  };
}

std::vector<Case> two_thread_cases() {
  return {
      on_two_threads("2 threads: Boost v7 behind a mutex", 1, make_one<locked_boost_v7>),
      on_two_threads("2 threads: uuid7()", 1, make_one<uuid7>),
      on_two_threads("2 threads: fill_uuid7", batch,
                     [] {
                       thread_local Batch<Uuid> ids;
                       fill_uuid7(ids);
                     }),
      on_two_threads("2 threads: uuid4()", 1, make_one<uuid4>),
  };
}

/// Once a process has had a second thread, each v7 takes a locked instruction.
std::vector<Case> after_thread_cases() {
  std::jthread([] {}).join();
  return {
      each("Boost v7, with threads", [](auto i) { boost_values[i] = boost_v7(); }),
      each("uuid7(), with threads", [](auto i) { uuid_values[i] = uuid7(); }),
  };
}

void prepare_buffers() {
  fill_uuid4(uuid_values);
  std::ranges::transform(uuid_values, ulid_values.begin(), to_ulid);
  std::ranges::generate(boost_values, std::ref(boost_v4));
  format_many(uuid_values, uuid_text, uuid_stride);
  format_many(ulid_values, ulid_text, ulid_stride);
  for (const void* buffer : std::initializer_list<const void*>{
           &uuid_values, &ulid_values, &boost_values, &uuid_text, &ulid_text, &nanoid_text}) {
    keep(buffer);
  }
}

void report(std::vector<Case> cases, const std::vector<std::string_view>& wanted) {
  std::erase_if(cases, [&](const Case& timed) {
    return !wanted.empty() && std::ranges::none_of(wanted, [&](std::string_view part) {
      return timed.name.find(part) != std::string_view::npos;
    });
  });
  const std::vector<double> times = time_interleaved(cases, rounds);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    std::printf("%.3f\t%s\n", times[i], std::string(cases[i].name).c_str());
  }
}

}  // namespace
}  // namespace idmill::bench

int main(int argc, char** argv) {
  using namespace idmill::bench;
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  std::printf("%s\n", std::string(idmill::kernel_name()).c_str());
  prepare_buffers();
  report(generation_cases(), wanted);
  report(text_cases(), wanted);
  report(limit_cases(), wanted);
  report(two_thread_cases(), wanted);
  report(after_thread_cases(), wanted);
}
