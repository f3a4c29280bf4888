#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <optional>
#include <string>

#include "idmill/error.hpp"

namespace idmill::test {

/// The error that `call` throws, if any.
template <class Thrown = Error, class Call>
std::optional<Thrown> thrown_by(Call call) {
  try {
    call();
  } catch (const Thrown& error) {
    return error;
  }
  return std::nullopt;
}

inline auto is_failure(Errc code, std::size_t offset, const std::string& words = "") {
  return testing::FieldsAre(code, testing::HasSubstr(words), offset);
}

}  // namespace idmill::test
