#pragma once

#include "common/json.hpp"
#include "idmill/advise.hpp"

namespace idmill::app {

/// What `advise --json` prints, and what the web page shows.
Json advice_json(const Advice& advice, Engine engine);

}  // namespace idmill::app
