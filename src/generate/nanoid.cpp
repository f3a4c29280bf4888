#include "generate/nanoid.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "text/kernels/kernel.hpp"

namespace idmill {
namespace detail {

Failure bad_nanoid_length(std::size_t length) {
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

NanoidWriter::NanoidWriter(std::size_t length, const Alphabet& alphabet) noexcept
    : length_(length), alphabet_(alphabet), table_(symbol_table_of(alphabet)) {}

Errc NanoidWriter::append(Sources& sources, std::size_t count, std::string_view terminator,
                          std::string& text) const {
  const std::size_t old_size = text.size();
  std::array<char, max_nanoid_length> symbols;
  while (count > 0) {
    const std::size_t ids = std::min(count, symbols.size() / length_);
    const std::span drawn(symbols.data(), ids * length_);
    if (const Errc code = draw_symbols(table_, sources, drawn); code != Errc::ok) {
      text.resize(old_size);
      return code;
    }
    spell({drawn.data(), drawn.size()}, terminator, text);
    count -= ids;
  }
  return Errc::ok;
}

void NanoidWriter::spell(std::string_view drawn, std::string_view terminator,
                         std::string& text) const {
  if (!has_one_byte_symbols(alphabet_)) {
    for (; !drawn.empty(); drawn.remove_prefix(length_)) {
      for (const char index : drawn.substr(0, length_)) {
        text += alphabet_[static_cast<std::uint8_t>(index)];
      }
      text += terminator;
    }
    return;
  }
  const std::size_t start = text.size();
  text.resize(start + drawn.size() / length_ * (length_ + terminator.size()));
  for (char* out = &text[start]; !drawn.empty(); drawn.remove_prefix(length_)) {
    out = std::copy_n(drawn.begin(), length_, out);
    out = std::ranges::copy(terminator, out).out;
  }
}

}  // namespace detail

struct NanoidGenerator::State {
  explicit State(NanoidOptions options)
      : alphabet(std::move(options.alphabet)),
        writer(options.length, alphabet),
        sources(std::move(options.entropy)) {}

  Alphabet alphabet;
  detail::NanoidWriter writer;
  detail::Sources sources;
};

NanoidGenerator::NanoidGenerator(NanoidOptions options) {
  detail::require_nanoid_length(options.length);
  state_ = std::make_unique<State>(std::move(options));
}

Result<NanoidGenerator> NanoidGenerator::make(NanoidOptions options) {
  if (!detail::is_nanoid_length(options.length)) {
    return detail::bad_nanoid_length(options.length);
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
  return state_->writer.append(state_->sources, count, terminator, text);
}

}  // namespace idmill
