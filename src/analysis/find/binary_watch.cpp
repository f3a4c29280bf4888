#include "analysis/find/binary_watch.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>

#include "core/utf8.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t watched_chunk_size = 2048;
/// The verdict on a byte depends on no more than so many on each side of it.
constexpr std::size_t watched_margin = 32;

/// Logs have bells, backspaces, tabs, line ends, form feeds and the escapes of colours.
constexpr bool is_odd_control(char c) noexcept {
  const auto byte = static_cast<std::uint8_t>(c);
  return byte < 0x20 && static_cast<std::uint8_t>(byte - '\a') > '\r' - '\a' && byte != 0x1b;
}

struct ChunkSummary {
  std::size_t line_feeds = 0;
  bool has_controls = false;
  bool is_ascii = true;
};

/// Sixteen bytes at a time, as `find` reads a gigabyte a second. A comparison gives 255 in each
/// lane where it holds. The test for controls is that of `is_odd_control`.
ChunkSummary summarise_chunk(const char* chunk) noexcept {
  constexpr std::size_t lanes = 16;
  using Lanes = std::uint8_t __attribute__((vector_size(lanes)));
  Lanes line_feeds{};
  Lanes controls{};
  Lanes all_bits{};
  for (std::size_t at = 0; at < watched_chunk_size; at += lanes) {
    Lanes bytes;
    std::memcpy(&bytes, chunk + at, lanes);
    line_feeds -= std::bit_cast<Lanes>(bytes == '\n');
    controls |=
        std::bit_cast<Lanes>((bytes < '\a') | ((bytes > '\r') & (bytes < ' ') & (bytes != 0x1b)));
    all_bits |= bytes;
  }
  ChunkSummary summary;
  for (std::size_t i = 0; i < lanes; ++i) {
    summary.line_feeds += line_feeds[i];
    summary.has_controls = summary.has_controls || controls[i] != 0;
    summary.is_ascii = summary.is_ascii && all_bits[i] < 0x80;
  }
  return summary;
}

/// Within the width of an id from `at`. A character that the edge of that span cuts is let pass.
bool is_near_malformed_bytes(std::string_view block, std::size_t at) noexcept {
  constexpr std::size_t reach = 16;
  constexpr std::size_t longest_tail = 3;
  std::size_t i = at - std::min(at, reach + longest_tail);
  for (const std::size_t limit = std::min(i + longest_tail, at);
       i < limit && (block[i] & 0xc0) == 0x80;) {
    ++i;
  }
  while (i < at + reach && i + longest_tail < block.size()) {
    const std::size_t size = code_point_size(block.substr(i));
    if (size == 0) {
      return true;
    }
    i += size;
  }
  return false;
}

bool is_binary_at(std::string_view block, std::size_t at) noexcept {
  constexpr std::string_view introducer = "_binary '";
  const char c = block[at];
  if (c == '_' && block.substr(at).starts_with(introducer)) {
    return is_near_malformed_bytes(block, at + introducer.size());
  }
  return c == '\0' || (is_odd_control(c) && is_near_malformed_bytes(block, at));
}

/// Where the bytes start whose verdict depends on what follows the text.
std::size_t start_of_margin(std::string_view text) noexcept {
  return text.size() - std::min(text.size(), watched_margin);
}

}  // namespace

void BinaryWatch::feed(std::string_view block) {
  // Only the seam between two blocks is copied.
  const std::string_view head = block.substr(0, 2 * watched_margin);
  const std::size_t judged = start_of_margin(held_);
  held_ += head;
  judge(held_, judged, start_of_margin(held_));
  if (block.size() > head.size()) {
    judge(block, watched_margin, start_of_margin(block));
    held_ = block.substr(block.size() - 2 * watched_margin);
  }
  held_.erase(0, held_.size() - std::min(held_.size(), 2 * watched_margin));
}

void BinaryWatch::judge(std::string_view text, std::size_t from, std::size_t to) noexcept {
  for (std::size_t start = from; start < to && !found_; start += watched_chunk_size) {
    const std::size_t end = std::min(start + watched_chunk_size, to);
    if (end - start == watched_chunk_size) {
      const ChunkSummary summary = summarise_chunk(text.data() + start);
      // A literal that starts near the end has its bytes in the next chunk.
      const std::size_t first = summary.is_ascii ? end - watched_margin : start;
      const bool may_be_literal =
          text.substr(first, end - first + watched_margin).find("_bin") != std::string_view::npos;
      if (!summary.has_controls && !may_be_literal) {
        line_ += summary.line_feeds;
        continue;
      }
    }
    for (std::size_t at = start; at < end && !found_; ++at) {
      found_ = is_binary_at(text, at);
      line_ += text[at] == '\n' ? 1U : 0U;
    }
  }
}

std::optional<Finding> BinaryWatch::finding() const {
  BinaryWatch ended = *this;
  ended.judge(held_, start_of_margin(held_), held_.size());
  if (!ended.found_) {
    return std::nullopt;
  }
  return Finding{"binary-data", Severity::error,
                 "there is binary data, first on line " + std::to_string(ended.line_) +
                     ", and ids in it cannot be read",
                 "Export binary ids as hex: mysqldump --hex-blob, mysql --binary-as-hex, or "
                 "HEX(id). Unpack a compressed file."};
}

}  // namespace idmill::detail
