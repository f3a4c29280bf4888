// Windows has no iconv. It converts its code pages, and UTF-16 as an array of numbers.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <utility>

#include "idmill/detail/scalar_text.hpp"
#include "platform/program/program.hpp"
#include "platform/windows/win32.hpp"

namespace idmill::platform {
namespace {

constexpr std::size_t longest_character = 4;

/// Appends one character to `to`, which has room. False when it is no character.
bool append_character(std::span<const wchar_t> units, std::span<char>& to) {
  const int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units.data(),
                                       static_cast<int>(units.size()), to.data(), longest_character,
                                       nullptr, nullptr);
  to = to.subspan(static_cast<std::size_t>(size));
  return size != 0;
}

class CodePageDecoder final : public Decoder {
 public:
  explicit CodePageDecoder(UINT page) : page_(page) {}

  bool convert(std::span<char>& from, std::span<char>& to) override {
    while (!from.empty() && to.size() >= longest_character) {
      const std::size_t size = size_from(static_cast<BYTE>(from[0]));
      if (size > from.size()) {
        break;
      }
      std::array<wchar_t, 2> units{};
      const int count = MultiByteToWideChar(page_, MB_ERR_INVALID_CHARS, from.data(),
                                            static_cast<int>(size), units.data(), units.size());
      if (count == 0 || !append_character({units.data(), static_cast<std::size_t>(count)}, to)) {
        return false;
      }
      from = from.subspan(size);
    }
    return true;
  }

 private:
  std::size_t size_from(BYTE first) const {
    if (page_ == CP_UTF8) {
      return static_cast<std::size_t>(std::clamp(std::countl_one(first), 1, 4));
    }
    return IsDBCSLeadByteEx(page_, first) != 0 ? 2 : 1;
  }

  UINT page_;
};

/// UTF-16 or UTF-32. With no order in its name, a byte-order mark may give one.
class UnicodeDecoder final : public Decoder {
 public:
  UnicodeDecoder(std::size_t width, std::string_view order)
      : width_(width), big_endian_(order == "be"), awaits_mark_(order.empty()) {}

  bool convert(std::span<char>& from, std::span<char>& to) override {
    if (from.size() >= width_ && std::exchange(awaits_mark_, false)) {
      big_endian_ = from[width_ - 2] == '\xfe' && from[width_ - 1] == '\xff';
      from = from.subspan(unit_at(from, 0) == 0xfeff ? width_ : 0);
    }
    while (from.size() >= width_ && to.size() >= longest_character) {
      const std::uint32_t first = unit_at(from, 0);
      const bool is_pair = width_ == 2 && IS_HIGH_SURROGATE(first);
      if (is_pair && from.size() < 2 * width_) {
        break;
      }
      std::array<wchar_t, 2> units{static_cast<wchar_t>(first),
                                   static_cast<wchar_t>(is_pair ? unit_at(from, 1) : 0)};
      if (first > 0xffff) {
        units = {static_cast<wchar_t>(HIGH_SURROGATE_START + ((first - 0x10000) >> 10)),
                 static_cast<wchar_t>(LOW_SURROGATE_START + (first & 0x3ff))};
      }
      if (first > 0x10ffff ||
          !append_character({units.data(), is_pair || first > 0xffff ? 2U : 1U}, to)) {
        return false;
      }
      from = from.subspan(is_pair ? 2 * width_ : width_);
    }
    return true;
  }

 private:
  std::uint32_t unit_at(std::span<const char> bytes, std::size_t index) const {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width_; ++i) {
      unit =
          unit << 8 | static_cast<BYTE>(bytes[index * width_ + (big_endian_ ? i : width_ - 1 - i)]);
    }
    return unit;
  }

  std::size_t width_;
  bool big_endian_;
  bool awaits_mark_;
};

/// A name is a prefix and a number, and its code page is `base` more than the number.
struct PageFamily {
  std::string_view prefix;
  UINT base;
};

constexpr auto page_families =
    std::to_array<PageFamily>({{"cp", 0}, {"windows", 0}, {"iso8859", 28590}});

std::optional<UINT> code_page_of(std::string_view name) {
  if (name == "utf8") {
    return CP_UTF8;
  }
  if (name == "latin1") {
    name = "iso88591";
  }
  for (const auto& [prefix, base] : page_families) {
    const char* end = name.data() + name.size();
    UINT number = 0;
    CPINFO facts{};
    if (name.starts_with(prefix) &&
        std::from_chars(name.data() + prefix.size(), end, number).ptr == end && number != 0 &&
        GetCPInfo(base + number, &facts) != 0 && facts.MaxCharSize <= 2) {
      return base + number;
    }
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Decoder> Decoder::open(const std::string& encoding) {
  std::string name = encoding;
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  std::ranges::transform(name, name.begin(), detail::ascii_lower);
  for (const std::string order : {"", "le", "be"}) {
    if (name == "utf16" + order || name == "utf32" + order) {
      return std::make_unique<UnicodeDecoder>(name.starts_with("utf16") ? 2 : 4, order);
    }
  }
  const std::optional<UINT> page = code_page_of(name);
  return page ? std::make_unique<CodePageDecoder>(*page) : nullptr;
}

std::string_view Decoder::names_hint() noexcept {
  return "of iconv's names, Windows has UTF-16, UTF-32, ISO-8859-1 and the like, and code pages "
         "such as CP1252";
}

}  // namespace idmill::platform
