#pragma once

// Exact `uuid.UUID` objects, made and read without running any Python code.

#include <optional>

#include "module.hpp"

#include "idmill/uuid.hpp"

namespace idmill::python {

/// Imports `uuid`, and notes whether its class is laid out as expected.
void find_uuid_class(State& state);

PyObject* new_uuid(const State& state, const Uuid& id);

/// Empty unless `object` is a `uuid.UUID`.
std::optional<Uuid> uuid_in(const State& state, PyObject* object);

}  // namespace idmill::python
