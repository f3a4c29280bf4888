#pragma once

#include <utility>

#include "common/command.hpp"
#include "idmill/result.hpp"

namespace idmill::app {

/// For a library call whose every input is an argument, so that a failure is wrong usage.
template <class T>
T or_usage_error(Result<T> result) {
  if (!result) {
    throw UsageError(result.error().reason);
  }
  return *std::move(result);
}

}  // namespace idmill::app
