#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "idmill/timestamp.hpp"

namespace idmill::api {

/// What a person means by pasting a line that is not itself an id: a line of a log, `"ID",` or
/// `id=ID`. In the line's order, these are its ids and its mistyped ids, each as text to identify.
/// A line of one word is its own answer, and prose gives none.
std::vector<std::string> ids_in_line(std::string_view line, Timestamp now);

}  // namespace idmill::api
