#include "generate/nanoid.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "text/kernels/kernel.hpp"

namespace idmill {
namespace detail {

Failure check_nanoid_length(std::size_t length) {
  if (length >= 1 && length <= max_nanoid_length) {
    return {};
  }
  return {Errc::invalid_length, "a Nano ID has 1 to " + std::to_string(max_nanoid_length) +
                                    " symbols, not " + std::to_string(length)};
}

Errc draw_symbols(const SymbolTable& table, Sources& sources, std::span<char> symbols) {
  // Fewer than half of all bytes are dropped, so only a stuck source has this many in a row.
  constexpr std::size_t most_dropped = 256;
  std::array<std::uint8_t, max_nanoid_length> random;
  for (std::size_t dropped = 0; !symbols.empty();) {
    const std::size_t size = std::min(symbols.size(), random.size());
    if (dropped > most_dropped || sources.random({random.data(), size}) != Errc::ok) {
      return Errc::entropy_failure;
    }
    const std::size_t drawn = encode_symbols(table, random.data(), size, symbols.data());
    dropped = drawn == 0 ? dropped + size : 0;
    symbols = symbols.subspan(drawn);
  }
  return Errc::ok;
}

namespace {

bool has_one_byte_symbols(const Alphabet& alphabet) noexcept {
  return alphabet.symbols().size() == alphabet.size();
}

/// Gives the symbols themselves if each is one byte, and otherwise their indexes.
SymbolTable symbol_table_of(const Alphabet& alphabet) noexcept {
  if (has_one_byte_symbols(alphabet)) {
    return SymbolTable(alphabet.symbols());
  }
  std::array<std::uint8_t, SymbolTable::byte_values> indexes{};
  std::iota(indexes.begin(), indexes.end(), std::uint8_t{0});
  return SymbolTable({reinterpret_cast<const char*>(indexes.data()), alphabet.size()});
}

}  // namespace
}  // namespace detail

struct NanoidGenerator::State {
  std::size_t length;
  detail::SymbolTable table;
  Alphabet alphabet;
  detail::Sources sources;

  void append(std::string_view drawn, std::string_view terminator, std::string& text) const {
    if (!detail::has_one_byte_symbols(alphabet)) {
      for (std::size_t i = 0; i < drawn.size(); ++i) {
        text += alphabet[static_cast<std::uint8_t>(drawn[i])];
        text += (i + 1) % length == 0 ? terminator : "";
      }
      return;
    }
    const std::size_t start = text.size();
    text.resize(start + drawn.size() / length * (length + terminator.size()));
    for (char* out = &text[start]; !drawn.empty(); drawn.remove_prefix(length)) {
      out = std::copy_n(drawn.data(), length, out);
      out = std::copy(terminator.begin(), terminator.end(), out);
    }
  }
};

NanoidGenerator::NanoidGenerator(NanoidOptions options) {
  if (const Failure failure = detail::check_nanoid_length(options.length);
      failure.code != Errc::ok) {
    detail::raise(failure);
  }
  state_ = std::make_unique<State>(State{options.length, detail::symbol_table_of(options.alphabet),
                                         std::move(options.alphabet),
                                         detail::Sources(std::move(options.entropy))});
}

Result<NanoidGenerator> NanoidGenerator::make(NanoidOptions options) {
  if (Failure failure = detail::check_nanoid_length(options.length); failure.code != Errc::ok) {
    return failure;
  }
  return NanoidGenerator(std::move(options));
}

NanoidGenerator::NanoidGenerator(NanoidGenerator&& other) noexcept = default;
NanoidGenerator& NanoidGenerator::operator=(NanoidGenerator&& other) noexcept = default;
NanoidGenerator::~NanoidGenerator() = default;

std::string NanoidGenerator::next() {
  std::string id;
  append(id, 1);
  return id;
}

void NanoidGenerator::append(std::string& text, std::size_t count, std::string_view terminator) {
  detail::raise_unless_ok(try_append(text, count, terminator));
}

Errc NanoidGenerator::try_append(std::string& text, std::size_t count,
                                 std::string_view terminator) {
  const std::size_t old_size = text.size();
  std::array<char, max_nanoid_length> symbols;
  while (count > 0) {
    const std::size_t ids = std::min(count, symbols.size() / state_->length);
    const std::span drawn(symbols.data(), ids * state_->length);
    if (const Errc code = draw_symbols(state_->table, state_->sources, drawn); code != Errc::ok) {
      text.resize(old_size);
      return code;
    }
    state_->append({drawn.data(), drawn.size()}, terminator, text);
    count -= ids;
  }
  return Errc::ok;
}

}  // namespace idmill
