#pragma once

// The generator that the options of `new` ask for. Wrong options throw a UsageError.

#include <functional>
#include <span>

#include "common/command.hpp"
#include "idmill/generators.hpp"
#include "idmill/kind.hpp"

namespace idmill::app {

using IdSupply = std::function<void(std::span<Uuid>)>;

bool is_name_based(Kind kind);

/// For every kind of 128 bits.
IdSupply id_supply(Kind kind, const Arguments& arguments);

NanoidGenerator nanoid_supply(const Arguments& arguments);

}  // namespace idmill::app
