#pragma once

#include "idmill/inspect.hpp"

namespace idmill::app {

/// The id with its fields drawn under it, and all else that is known of it.
void write_inspection(const Inspection& inspection);

}  // namespace idmill::app
