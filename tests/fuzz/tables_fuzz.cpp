// Scanning and stamping a file, whole and as a stream.

#include <algorithm>
#include <string>

#include "api/tables/scan.hpp"
#include "api/tables/stamp.hpp"
#include "fuzz/fuzz.hpp"

namespace idmill::fuzz {
namespace {

template <class Reader>
void feed_in_blocks(Reader& reader, std::string_view text, std::size_t block) {
  for (std::size_t at = 0; at < text.size() && reader.feed(text.substr(at, block));) {
    at += block;
  }
}

api::Json scanned(std::string_view text, std::size_t block) {
  api::FileScan scan({.now = Timestamp(std::chrono::milliseconds(1'800'000'000'000))});
  feed_in_blocks(scan, text, block);
  return api::scan_json(*scan.finish());
}

bool has_every_byte_in_order(std::string_view copy, std::string_view text) {
  std::size_t at = 0;
  return std::ranges::all_of(text, [&](char byte) {
    at = copy.find(byte, at);
    return at++ != std::string_view::npos;
  });
}

void try_stamp(std::string_view text, std::size_t block) {
  std::string copy;
  api::Stamper stamper({.column = "uid"}, {[&](std::string_view piece) { copy += piece; },
                                           [](const api::StampProblem& /*problem*/) {}});
  feed_in_blocks(stamper, text, block);
  require(stamper.finish() || has_every_byte_in_order(copy, text));
}

}  // namespace

void try_input(std::string_view text) {
  const std::size_t block = 1 + text.size() % 61;
  const api::Json whole = scanned(text, text.size());
  // In plain text, a block's end can hide the damaged UUID that a very long word starts with.
  require(scanned(text, block) == whole || whole.at("format") == "text");
  try_stamp(text, block);
}

}  // namespace idmill::fuzz
