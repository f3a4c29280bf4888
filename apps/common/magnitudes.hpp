#pragma once

// Numbers that may span hundreds of orders of magnitude, written for people.

#include <cstdint>
#include <string>

namespace idmill::app {

/// 2,147,483,647
std::string grouped_digits(std::uint64_t number);

/// 59.45, 1,000,000 or 2.7e18.
std::string count_text(double count);

/// To three digits, for an estimate whose other digits would only look precise.
std::string rough_count_text(double count);

/// 50.7% or 2.6e-17.
std::string chance_text(double probability);

/// 40 ms, 3.2 hours or 1.5e9 years.
std::string duration_text(double seconds);

}  // namespace idmill::app
