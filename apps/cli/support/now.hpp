#pragma once

#include <chrono>

#include "idmill/timestamp.hpp"

namespace idmill::app {

inline Timestamp time_now() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

}  // namespace idmill::app
