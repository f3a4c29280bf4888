#include "call.hpp"

namespace idmill::python {

void Call::bind_by_name(std::span<const char* const> names, Arity arity,
                        std::span<PyObject*> bound) const {
  if (positional_count > arity.positional) {
    PyErr_Format(PyExc_TypeError, "expected at most %zu positional arguments, got %zu",
                 arity.positional, positional_count);
    throw Raised();
  }
  std::copy_n(values, positional_count, bound.begin());
  for (Py_ssize_t i = 0; keywords != nullptr && i < PyTuple_Size(keywords); ++i) {
    PyObject* keyword = PyTuple_GetItem(keywords, i);
    const auto name = std::ranges::find_if(names, [keyword](const char* each) {
      return PyUnicode_CompareWithASCIIString(keyword, each) == 0;
    });
    const auto place = static_cast<std::size_t>(name - names.begin());
    if (name == names.end() || bound[place] != nullptr) {
      PyErr_Format(PyExc_TypeError, "got %s argument %R",
                   name == names.end() ? "an unexpected keyword" : "multiple values for", keyword);
      throw Raised();
    }
    bound[place] = values[positional_count + static_cast<std::size_t>(i)];
  }
  for (std::size_t place = 0; place < arity.required; ++place) {
    if (bound[place] == nullptr) {
      PyErr_Format(PyExc_TypeError, "missing the argument '%s'", names[place]);
      throw Raised();
    }
  }
  std::ranges::replace(bound.subspan(arity.required), Py_None, nullptr);
}

}  // namespace idmill::python
