#include "uuid_object.hpp"

#include <structmember.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace idmill::python {
namespace {

/// An `int` is a row of 30-bit digits, lowest first. Writing them here takes a third of the time
/// of the general conversion from bytes.
PyObject* new_int(detail::Words words) {
  static_assert(PyLong_SHIFT == 30);
  if (words.high == 0) [[unlikely]] {
    return checked(PyLong_FromUnsignedLongLong(words.low));
  }
  const auto cut = [](std::uint64_t bits) { return static_cast<digit>(bits & PyLong_MASK); };
  const auto count = static_cast<Py_ssize_t>((128 - std::countl_zero(words.high) + 29) / 30);
#if PY_VERSION_HEX >= 0x030e0000
  void* storage = nullptr;
  PyLongWriter* writer = checked(PyLongWriter_Create(0, count, &storage));
  auto* digits = static_cast<digit*>(storage);
#elif PY_VERSION_HEX >= 0x030c0000
  PyLongObject* number = checked(_PyLong_New(count));
  digit* digits = number->long_value.ob_digit;
#else
  PyLongObject* number = checked(_PyLong_New(count));
  digit* digits = number->ob_digit;
#endif
  digits[0] = cut(words.low);
  digits[1] = cut(words.low >> 30);
  digits[2] = cut(words.low >> 60 | words.high << 4);
  if (count > 3) {
    digits[3] = cut(words.high >> 26);
  }
  if (count > 4) {
    digits[4] = cut(words.high >> 56);
  }
#if PY_VERSION_HEX >= 0x030e0000
  return checked(PyLongWriter_Finish(writer));
#else
  return reinterpret_cast<PyObject*>(number);
#endif
}

/// The digits of a positive `int`, which live as long as it does. Empty for any other.
std::span<const digit> digits_of(PyObject* number) {
#if PY_VERSION_HEX >= 0x030e0000
  PyLongExport exported;
  check_status(PyLong_Export(number, &exported));
  const std::span digits(static_cast<const digit*>(exported.digits),
                         exported.negative == 0 ? static_cast<std::size_t>(exported.ndigits) : 0);
  PyLong_FreeExport(&exported);
  return digits;
#elif PY_VERSION_HEX >= 0x030c0000
  const auto& value = reinterpret_cast<PyLongObject*>(number)->long_value;
  const bool is_positive = (value.lv_tag & _PyLong_SIGN_MASK) == 0;
  return {value.ob_digit, is_positive ? value.lv_tag >> _PyLong_NON_SIZE_BITS : 0};
#else
  return {reinterpret_cast<PyLongObject*>(number)->ob_digit,
          Py_SIZE(number) > 0 ? static_cast<std::size_t>(Py_SIZE(number)) : 0};
#endif
}

Uuid uuid_of_int(PyObject* number) {
  if (!PyLong_Check(number)) {
    raise_type_error("a UUID's int", "an int", number);
  }
  if (const auto digits = digits_of(number); digits.size() == 5 && digits[4] < 256) [[likely]] {
    const auto wide = [&](std::size_t place) { return std::uint64_t{digits[place]}; };
    return Uuid(detail::bytes_of(
        {wide(4) << 56 | wide(3) << 26 | wide(2) >> 4, wide(2) << 60 | wide(1) << 30 | wide(0)}));
  }
  Bytes bytes;
  auto* general = reinterpret_cast<PyLongObject*>(number);
#if PY_VERSION_HEX >= 0x030d0000
  check_status(_PyLong_AsByteArray(general, bytes.data(), bytes.size(), 0, 0, 1));
#else
  check_status(_PyLong_AsByteArray(general, bytes.data(), bytes.size(), 0, 0));
#endif
  return Uuid(bytes);
}

PyObject*& slot_at(PyObject* object, Py_ssize_t offset) {
  return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object) + offset);
}

/// 0 unless the attribute is one of the class's `__slots__`.
Py_ssize_t offset_of_slot(PyObject* type, const char* name) {
  const Ref attribute = owned(PyObject_GetAttrString(type, name));
  if (!Py_IS_TYPE(attribute.get(), &PyMemberDescr_Type)) {
    return 0;
  }
  const PyMemberDef& member = *reinterpret_cast<PyMemberDescrObject*>(attribute.get())->d_member;
  return member.type == T_OBJECT_EX ? member.offset : 0;
}

/// Whether an instance is its two slots and nothing more, so that filling them is all of __init__.
bool has_known_layout(PyObject* type) {
  const auto* layout = reinterpret_cast<PyTypeObject*>(type);
  if (!Py_IS_TYPE(type, &PyType_Type) || layout->tp_base != &PyBaseObject_Type ||
      (layout->tp_flags & Py_TPFLAGS_HAVE_GC) == 0 ||
      PyObject_HasAttrString(type, "__slots__") == 0) {
    return false;
  }
  const Ref slots = owned(PyObject_GetAttrString(type, "__slots__"));
  const Ref known = owned(Py_BuildValue("(sss)", "int", "is_safe", "__weakref__"));
  const int same = PyObject_RichCompareBool(slots.get(), known.get(), Py_EQ);
  check_status(same);
  return same == 1 && offset_of_slot(type, "int") != 0 && offset_of_slot(type, "is_safe") != 0;
}

}  // namespace

void find_uuid_class(State& state) {
  const Ref module = owned(PyImport_ImportModule("uuid"));
  const Ref safety = owned(PyObject_GetAttrString(module.get(), "SafeUUID"));
  state.safety_unknown = checked(PyObject_GetAttrString(safety.get(), "unknown"));
  state.uuid_type = checked(PyObject_GetAttrString(module.get(), "UUID"));
  if (!PyType_Check(state.uuid_type)) {
    raise_type_error("uuid.UUID", "a class", state.uuid_type);
  }
  if (has_known_layout(state.uuid_type)) {
    state.int_offset = offset_of_slot(state.uuid_type, "int");
    state.safety_offset = offset_of_slot(state.uuid_type, "is_safe");
  }
}

PyObject* new_uuid(const State& state, const Uuid& id) {
  if (state.int_offset == 0) [[unlikely]] {
    return checked(PyObject_CallFunction(state.uuid_type, "s", id.to_string().c_str()));
  }
  Ref number(new_int(detail::words_of(id.bytes())));
  auto* type = reinterpret_cast<PyTypeObject*>(state.uuid_type);
  // It can be in no cycle, so it is left untracked, and the collector never has to visit it.
  PyObject* object = checked(PyObject_GC_New(PyObject, type));
  if (type->tp_weaklistoffset > 0) {
    slot_at(object, type->tp_weaklistoffset) = nullptr;
  }
  slot_at(object, state.int_offset) = number.release();
  slot_at(object, state.safety_offset) = Py_NewRef(state.safety_unknown);
  return object;
}

std::optional<Uuid> uuid_in(const State& state, PyObject* object) {
  auto* type = reinterpret_cast<PyTypeObject*>(state.uuid_type);
  if (Py_IS_TYPE(object, type) && state.int_offset != 0) [[likely]] {
    if (PyObject* number = slot_at(object, state.int_offset)) {
      return uuid_of_int(number);
    }
  }
  if (PyObject_TypeCheck(object, type) == 0) {
    return std::nullopt;
  }
  return uuid_of_int(owned(PyObject_GetAttrString(object, "int")).get());
}

}  // namespace idmill::python
