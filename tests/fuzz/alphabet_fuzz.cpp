// Nano ID alphabets, against the C library's UTF-8 decoder. A null byte parts alphabet from id.

#include <clocale>
#include <cwchar>
#include <optional>
#include <set>
#include <string>

#include "fuzz/fuzz.hpp"
#include "idmill/alphabet.hpp"

namespace idmill::fuzz {
namespace {

std::optional<std::wstring> code_points(std::string_view text) {
  static const bool has_utf8 = std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr;
  require(has_utf8);
  std::wstring points;
  while (!text.empty()) {
    wchar_t point = 0;
    std::mbstate_t state{};
    const std::size_t size = std::mbrtowc(&point, text.data(), text.size(), &state);
    if (size == 0 || size > 4 || point > 0x10ffff) {
      return std::nullopt;
    }
    points += point;
    text.remove_prefix(size);
  }
  return points;
}

void try_id(const Alphabet& alphabet, const std::wstring& symbols, std::string_view id) {
  const std::wstring points = code_points(id).value_or(L"");
  const bool good = !points.empty() && points.size() <= max_nanoid_length &&
                    points.find_first_not_of(symbols) == std::wstring::npos;
  const Result<std::size_t> length = alphabet.length_of(id);
  require(static_cast<bool>(length) == good);
  if (length) {
    require(*length == points.size());
  } else {
    require_explained(length.error(), id);
  }
}

}  // namespace

void try_input(std::string_view text) {
  const std::string_view symbols = text.substr(0, text.find('\0'));
  const std::wstring points = code_points(symbols).value_or(L"");
  const bool good = points.size() >= 2 && points.size() <= 256 &&
                    std::set(points.begin(), points.end()).size() == points.size();
  const Result<Alphabet> alphabet = Alphabet::make(symbols);
  if (!alphabet) {
    require_explained(alphabet.error(), symbols);
    require(!good);
    return;
  }
  require(good && alphabet->size() == points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    require(code_points((*alphabet)[i]) == points.substr(i, 1));
  }
  try_id(*alphabet, points, text.substr(std::min(symbols.size() + 1, text.size())));
}

}  // namespace idmill::fuzz
