#pragma once

// The options of the commands that read tables, for a file whose shape is detected wrongly.

#include "common/command.hpp"

namespace idmill::app {

inline Option separator_option() {
  return {"--separator", "CHAR",
          "What divides the fields, such as ';' or tab; by default detected"};
}

inline Option header_line_option() {
  return {"--header-line", "N",
          "The line of the columns' names, or 0 for none; by default detected"};
}

}  // namespace idmill::app
