#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "idmill/inspect.hpp"
#include "idmill/result.hpp"
#include "idmill/timestamp.hpp"

namespace idmill::api {

/// What a person means by pasting a line that is not itself an id: a line of a log, `"ID",` or
/// `id=ID`. In the line's order, these are its ids and its mistyped ids, each as text to identify.
/// A lone word that may be an id is its own answer. Prose gives none, nor does `name=Ann`.
std::vector<std::string> ids_in_line(std::string_view line, Timestamp now);

/// An id in a pasted line, or text that was meant as one.
struct PastedId {
  std::string text;
  Result<Identity> identity;
};

/// The line itself if it is an id, and otherwise `ids_in_line`. Where the options name a form or a
/// kind, a line that holds nothing else was meant as one.
std::vector<PastedId> identify_line(std::string_view line, Timestamp now,
                                    const InspectOptions& options);

}  // namespace idmill::api
