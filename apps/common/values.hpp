#pragma once

// From a command line to the typed requests of src/api. Bad values throw a UsageError that names
// the option.

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "api/fields.hpp"
#include "api/values.hpp"
#include "common/command.hpp"
#include "idmill/result.hpp"

namespace idmill::app {

/// The positional argument that stands for each field: {"kind", "KIND"}.
using Positionals = std::map<std::string, std::string, std::less<>>;

/// The options, and those positional arguments, as the fields of a request.
api::Fields fields_of(const Arguments& arguments, const Positionals& positionals = {});

/// Reports the warnings, and throws the failure.
void check_fields(const api::Fields& fields);

template <class Request>
// NOLINTNEXTLINE(performance-unnecessary-value-param): `read` changes it.
Request read_request(Request (*read)(api::Fields&), api::Fields fields) {
  Request request = read(fields);
  check_fields(fields);
  return request;
}

template <class Request>
Request read_request(Request (*read)(api::Fields&), const Arguments& arguments) {
  return read_request(read, fields_of(arguments));
}

/// For a call whose every input is an argument, so that a failure is wrong usage.
template <class T>
T or_usage_error(Result<T> result, std::string_view option = {}) {
  if (!result) {
    throw UsageError(std::string(option) + (option.empty() ? "" : ": ") + result.error().reason);
  }
  return *std::move(result);
}

inline std::uint64_t parse_count(std::string_view option, std::string_view text,
                                 std::uint64_t least = 0, std::uint64_t most = api::any_count) {
  return or_usage_error(api::read_count(text, least, most), option);
}

inline double parse_rate(std::string_view option, std::string_view text) {
  return or_usage_error(api::read_rate(text), option);
}

inline std::chrono::duration<double> parse_duration(std::string_view option,
                                                    std::string_view text) {
  return or_usage_error(api::read_duration(text), option);
}

}  // namespace idmill::app
