#pragma once

// Numbers that may span hundreds of orders of magnitude, written for people.

#include <string>

namespace idmill::app {

/// 59.45, 1,000,000 or 2.7e18.
std::string count_text(double count);

/// 50.7% or 2.6e-17.
std::string chance_text(double probability);

/// 40 ms, 3.2 hours or 1.5e9 years.
std::string duration_text(double seconds);

}  // namespace idmill::app
