// usage: sequence_driver sequence|counter URL NAME BLOCK_SIZE [TIMEOUT_MS]
//        sequence_driver create URL NAME FIRST LAST
// Answers each line of input, "VERB COUNT", with a line of ids, or with "error CODE MESSAGE".

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "idmill/db/sequence.hpp"
#include "idmill/generate.hpp"

namespace {

using idmill::db::SequenceBlocks;
using Ids = std::vector<std::int64_t>;

Ids take(SequenceBlocks& blocks, std::size_t count) {
  Ids ids(count);
  std::ranges::generate(ids, [&] { return blocks.next(); });
  return ids;
}

void print(const Ids& ids) {
  for (const std::int64_t id : ids) {
    std::cout << id << ' ';
  }
  std::cout.flush();
}

void take_in_threads(SequenceBlocks& blocks, std::size_t count) {
  std::vector<std::future<Ids>> taken(4);
  for (auto& ids : taken) {
    ids = std::async(std::launch::async, [&] { return take(blocks, count); });
  }
  for (auto& ids : taken) {
    print(ids.get());
  }
}

/// The child takes its ids and destroys the object, as one that returns from main would.
void take_in_child(SequenceBlocks& blocks, std::size_t count) {
  const pid_t child = fork();
  if (child == 0) {
    {
      SequenceBlocks own = std::move(blocks);
      print(take(own, count));
    }
    _exit(0);
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    std::cout << "child failed ";
  }
}

void fork_during_use(SequenceBlocks& blocks, std::size_t children) {
  Ids ids;
  {
    const std::jthread user([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        ids.push_back(blocks.next());
      }
    });
    for (std::size_t i = 0; i < children; ++i) {
      take_in_child(blocks, 5);
    }
  }
  print(ids);
}

void obey(SequenceBlocks& blocks, const std::string& verb, std::size_t count) {
  if (verb == "fill") {
    Ids ids(count);
    blocks.fill(ids);
    print(ids);
  } else if (verb == "threads") {
    take_in_threads(blocks, count);
  } else if (verb == "child") {
    take_in_child(blocks, count);
  } else if (verb == "busy-fork") {
    fork_during_use(blocks, count);
  } else if (verb == "stream") {
    for (std::size_t i = 0; i < count; ++i) {
      std::cout << blocks.next() << '\n' << std::flush;
    }
  } else {
    if (verb == "reseed") {
      idmill::reseed();
    }
    print(take(blocks, count));
  }
}

void print_error(const idmill::Error& error) {
  std::string message = error.what();
  std::ranges::replace(message, '\n', ' ');
  std::cout << "error " << static_cast<int>(error.code()) << ' ' << message;
}

void serve(const std::vector<std::string>& arguments) {
  if (arguments.at(1) == "create") {
    std::cout << idmill::db::create_counter(
        arguments.at(2), arguments.at(3),
        {std::stoll(arguments.at(4)), std::stoll(arguments.at(5))});
    return;
  }
  const auto open =
      arguments.at(1) == "counter" ? SequenceBlocks::from_counter : SequenceBlocks::from_sequence;
  idmill::db::BlockOptions options{.block_size = std::stoul(arguments.at(4))};
  if (arguments.size() > 5) {
    options.timeout = std::chrono::milliseconds(std::stol(arguments[5]));
  }
  SequenceBlocks blocks = open(arguments.at(2), arguments.at(3), options);
  std::string verb;
  for (std::size_t count = 0; std::cin >> verb >> count;) {
    try {
      obey(blocks, verb, count);
    } catch (const idmill::Error& error) {
      print_error(error);
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    serve({argv, argv + argc});
  } catch (const idmill::Error& error) {
    print_error(error);
  }
}
