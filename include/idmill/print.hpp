#pragma once

// Ids as canonical text in streams, fmt and std::format, whatever the locale.

#include <concepts>
#include <iosfwd>
#include <string>
#include <string_view>
#include <version>

#ifdef __cpp_lib_format
#include <format>
#endif

#include "idmill/type_id.hpp"
#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"

namespace idmill {
namespace detail {

template <class T>
concept PrintableId = std::same_as<T, Uuid> || std::same_as<T, Ulid> || std::same_as<T, TypeId>;

/// Formats an id as a string, so that width and alignment work.
template <class StringFormatter>
struct IdFormatter : StringFormatter {
  template <PrintableId Id, class Context>
  auto format(const Id& id, Context& context) const {
    return StringFormatter::format(id.to_string(), context);
  }
};

}  // namespace detail

template <class Traits, detail::PrintableId Id>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Id& id) {
  return out << id.to_string();
}

/// fmt 10 and later find this by its name.
template <detail::PrintableId Id>
std::string format_as(const Id& id) {
  return id.to_string();
}

}  // namespace idmill

// fmt 9 needs a specialisation, and so must be included before this header.
#if defined(FMT_VERSION) && FMT_VERSION < 100000
template <idmill::detail::PrintableId Id>
struct fmt::formatter<Id> : idmill::detail::IdFormatter<fmt::formatter<fmt::string_view>> {};
#endif

#ifdef __cpp_lib_format
template <idmill::detail::PrintableId Id>
struct std::formatter<Id> : idmill::detail::IdFormatter<std::formatter<std::string_view>> {};
#endif
