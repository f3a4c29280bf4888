#pragma once

#include <string>
#include <vector>

#include "idmill/kind.hpp"
#include "idmill/storage.hpp"

namespace idmill::web {

/// Why a column does not keep a kind of id in time order, and the ways out, as sentences.
struct Scattering {
  std::string cause;
  std::vector<std::string> fixes;
};

Scattering explain_scattering(Kind kind, Storage storage);

}  // namespace idmill::web
