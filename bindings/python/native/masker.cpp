#include <memory>
#include <mutex>

#include "call.hpp"
#include "idmill/mask.hpp"
#include "text/trim.hpp"
#include "uuid_object.hpp"
#include "values.hpp"

namespace idmill::python {
namespace {

class SharedMasker {
 public:
  SharedMasker(const MaskKey& key, std::string_view context) : masker_(key, context) {}

  /// A thread stays attached to the interpreter in here, so os.fork() cannot find the lock held.
  template <class Method, class Value>
  auto run(Method method, const Value& value) {
    const std::scoped_lock held(mutex_);
    return (masker_.*method)(value);
  }

 private:
  std::mutex mutex_;
  Masker masker_;
};

using BoxedMasker = Box<SharedMasker>;

std::unique_ptr<SharedMasker> new_masker(PyObject* values, PyObject* keywords) {
  const char* names[] = {"key_hex", "context", nullptr};
  PyObject* key = nullptr;
  PyObject* context = nullptr;
  if (PyArg_ParseTupleAndKeywords(values, keywords, "O|O:Masker", const_cast<char**>(names), &key,
                                  &context) == 0) {
    throw Raised();
  }
  return std::make_unique<SharedMasker>(
      *MaskKey::from_hex(detail::trim_id(id_text_of(key, "key_hex"))),
      context ? text_of(context, "context") : "");
}

PyObject* mask_id(const Call& call) {
  const auto [id] = call.bind({"id"}, {1, 1});
  SharedMasker& masker = BoxedMasker::of(call.self);
  return new_uuid(call.state,
                  is_integer(id) ? *masker.run(&Masker::mask_integer, natural_of(id, "id"))
                                 : *masker.run(&Masker::mask, decoded_of(call.state, id, "id").id));
}

PyObject* unmask_id(const Call& call) {
  const auto [masked] = call.bind({"masked"}, {1, 1});
  const Uuid id = decoded_of(call.state, masked, "masked").id;
  SharedMasker& masker = BoxedMasker::of(call.self);
  // It would unmask to some unrelated v7. A masked v7 passes this check with a chance of 2^-59.
  if (masker.run(&Masker::unmask_integer, id)) {
    throw Error(Errc::invalid_argument, "this is a masked integer; use unmask_integer");
  }
  return new_uuid(call.state, *masker.run(&Masker::unmask, id));
}

PyObject* unmask_number(const Call& call) {
  const auto [masked] = call.bind({"masked"}, {1, 1});
  const Uuid id = decoded_of(call.state, masked, "masked").id;
  return checked(PyLong_FromLongLong(*BoxedMasker::of(call.self).run(&Masker::unmask_integer, id)));
}

/// A masker never changes. Frameworks copy their fields' arguments.
PyObject* same_masker(const Call& call) {
  call.bind({"memo"}, {0, 1});
  return Py_NewRef(call.self);
}

}  // namespace

PyType_Spec& masker_spec() {
  static PyMethodDef methods[] = {
      method<mask_id>("mask",
                      "mask($self, id)\n--\n\n"
                      "The UUIDv4 that stands for a v7, or for an integer from 0 to 2**63 - 1."),
      method<unmask_id>("unmask",
                        "unmask($self, masked)\n--\n\n"
                        "The v7 behind a masked id. A wrong key or a forged id gives another v7."),
      method<unmask_number>(
          "unmask_integer",
          "unmask_integer($self, masked)\n--\n\n"
          "The integer behind a masked id. A wrong key or a forged id raises idmill.Error."),
      method<same_masker>("__copy__", "__copy__($self)\n--\n\nThe masker itself."),
      method<same_masker>("__deepcopy__", "__deepcopy__($self, memo)\n--\n\nThe masker itself."),
      {}};
  static char doc[] =
      "Masker(key_hex, context='')\n--\n\n"
      "A keyed, reversible map from v7s and integers to v4s that show no time, order or volume.\n\n"
      "`key_hex` is the 64 hex digits that `idmill keygen` writes. Each context, such as a table's "
      "name, gives an unrelated map. Threads may share a Masker. It replaces no access check.";
  static PyType_Slot slots[] = {
      {Py_tp_new, reinterpret_cast<void*>(BoxedMasker::construct<new_masker>)},
      {Py_tp_dealloc, reinterpret_cast<void*>(BoxedMasker::destroy)},
      {Py_tp_methods, methods},
      {Py_tp_doc, doc},
      {}};
  static PyType_Spec spec{"idmill.Masker", sizeof(BoxedMasker), 0, Py_TPFLAGS_IMMUTABLETYPE, slots};
  return spec;
}

}  // namespace idmill::python
