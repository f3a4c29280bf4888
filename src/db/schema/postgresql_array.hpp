#pragma once

#include <functional>
#include <string>

namespace idmill::db::schema {

/// The text of an array parameter that holds `text_of` each item.
template <class Items, class Projection>
std::string postgresql_array(const Items& items, Projection text_of) {
  std::string list;
  for (const auto& item : items) {
    list += list.empty() ? "\"" : ",\"";
    for (const char c : std::invoke(text_of, item)) {
      list.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
    }
    list += '"';
  }
  return "{" + list + "}";
}

}  // namespace idmill::db::schema
