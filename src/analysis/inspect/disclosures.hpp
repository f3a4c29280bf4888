#pragma once

#include "families/family.hpp"
#include "idmill/inspect.hpp"

namespace idmill::detail {

/// Sets `reveals` and `reveals_nothing` from the identity and the readings.
void add_disclosures(Inspection& inspection, const Family& named);

}  // namespace idmill::detail
