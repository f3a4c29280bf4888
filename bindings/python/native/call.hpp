#pragma once

// C++ functions as Python's functions, methods and classes.

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "module.hpp"

namespace idmill::python {

struct Arity {
  std::size_t required = 0;
  /// Later parameters are given by keyword only.
  std::size_t positional = 0;
};

struct Call {
  const State& state;
  PyObject* self;
  PyObject* const* values;
  std::size_t positional_count;
  /// Null, or a tuple that names the values after the positional ones.
  PyObject* keywords;

  /// An argument for each name. An optional one is null when it is missing or None.
  template <std::size_t count>
  std::array<PyObject*, count> bind(const char* const (&names)[count], Arity arity) const {
    std::array<PyObject*, count> bound{};
    if (keywords == nullptr && positional_count == arity.required) [[likely]] {
      std::copy_n(values, arity.required, bound.begin());
    } else {
      bind_by_name(names, arity, bound);
    }
    return bound;
  }

  void bind_nothing() const {
    if (keywords != nullptr || positional_count != 0) [[unlikely]] {
      bind_by_name({}, {}, {});
    }
  }

 private:
  void bind_by_name(std::span<const char* const> names, Arity arity,
                    std::span<PyObject*> bound) const;
};

/// Returns a new reference, or throws.
using Body = PyObject* (*)(const Call&);

inline void* module_state_of_instance(PyObject* self) {
  return PyType_GetModuleState(Py_TYPE(self));
}

template <Body body, void* (*find_state)(PyObject*)>
PyObject* enter(PyObject* self, PyObject* const* values, Py_ssize_t count,
                PyObject* keywords) noexcept {
  const State& state = *static_cast<State*>(find_state(self));
  try {
    return body({state, self, values, static_cast<std::size_t>(count), keywords});
  } catch (...) {
    return set_python_error(state);
  }
}

/// `doc` starts with the signature, which Python reads from it.
template <Body body, void* (*find_state)(PyObject*) = PyModule_GetState>
PyMethodDef function(const char* name, const char* doc) {
  // NOLINTNEXTLINE(bugprone-casting-through-void): the flags tell Python the real type.
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(enter<body, find_state>)),
          METH_FASTCALL | METH_KEYWORDS, doc};
}

template <Body body>
PyMethodDef method(const char* name, const char* doc) {
  return function<body, module_state_of_instance>(name, doc);
}

/// An instance of a final class, which owns one T.
template <class T>
struct Box {
  PyObject head;
  T* value;

  static T& of(PyObject* self) { return *reinterpret_cast<Box*>(self)->value; }

  static PyObject* make(PyObject* type, std::unique_ptr<T> value) {
    PyObject* self = checked(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type), 0));
    reinterpret_cast<Box*>(self)->value = value.release();
    return self;
  }

  template <std::unique_ptr<T> (*from_arguments)(PyObject*, PyObject*)>
  static PyObject* construct(PyTypeObject* type, PyObject* values, PyObject* keywords) noexcept {
    try {
      return make(reinterpret_cast<PyObject*>(type), from_arguments(values, keywords));
    } catch (...) {
      return set_python_error(*static_cast<State*>(PyType_GetModuleState(type)));
    }
  }

  static void destroy(PyObject* self) noexcept {
    PyTypeObject* type = Py_TYPE(self);
    delete reinterpret_cast<Box*>(self)->value;
    type->tp_free(self);
    Py_DECREF(type);
  }
};

}  // namespace idmill::python
