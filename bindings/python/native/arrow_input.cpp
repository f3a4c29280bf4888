#include "arrow_input.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

namespace idmill::python {
namespace {

using Scratch = InputColumn::Scratch;

/// Arrow does not require a buffer to be aligned.
template <class T>
T element_of(const void* buffer, std::int64_t index) {
  T element;
  std::memcpy(&element, static_cast<const char*>(buffer) + index * std::int64_t{sizeof(T)},
              sizeof(T));
  return element;
}

const char* byte_at(const ArrowArray& chunk, std::int64_t buffer, std::int64_t offset) {
  return static_cast<const char*>(chunk.buffers[buffer]) + offset;
}

std::string_view read_fixed(const ArrowArray& chunk, std::int64_t index, Scratch& /*scratch*/) {
  return {byte_at(chunk, 1, index * std::int64_t{sizeof(Bytes)}), sizeof(Bytes)};
}

template <class Offset>
std::string_view read_by_offsets(const ArrowArray& chunk, std::int64_t index,
                                 Scratch& /*scratch*/) {
  const auto start = element_of<Offset>(chunk.buffers[1], index);
  const auto end = element_of<Offset>(chunk.buffers[1], index + 1);
  return {byte_at(chunk, 2, start), static_cast<std::size_t>(end - start)};
}

/// A view is four 32-bit numbers: size, prefix, buffer and offset. A value of up to 12 bytes
/// stands in place of the last three.
std::string_view read_view(const ArrowArray& chunk, std::int64_t index, Scratch& /*scratch*/) {
  const auto [size, prefix, buffer, offset] =
      element_of<std::array<std::int32_t, 4>>(chunk.buffers[1], index);
  return {size <= 12 ? byte_at(chunk, 1, index * 16 + 4) : byte_at(chunk, 2 + buffer, offset),
          static_cast<std::size_t>(size)};
}

template <class Number>
std::string_view read_digits(const ArrowArray& chunk, std::int64_t index, Scratch& scratch) {
  const auto number = element_of<Number>(chunk.buffers[1], index);
  return {scratch.data(),
          std::to_chars(scratch.data(), scratch.data() + scratch.size(), number).ptr};
}

struct CellType {
  std::string_view format;
  InputColumn::ReadCell read;
  bool is_text;
};

constexpr auto cell_types = std::to_array<CellType>({
    {"w:16", read_fixed, false},
    {"z", read_by_offsets<std::int32_t>, false},
    {"Z", read_by_offsets<std::int64_t>, false},
    {"vz", read_view, false},
    {"u", read_by_offsets<std::int32_t>, true},
    {"U", read_by_offsets<std::int64_t>, true},
    {"vu", read_view, true},
    {"l", read_digits<std::int64_t>, true},
    {"L", read_digits<std::uint64_t>, true},
    {"n", nullptr, false},
});

/// What a refused column is, for the usual slips.
std::string describe_refused(std::string_view format) {
  if (format == "+s") {
    return "a table; pass one of its columns";
  }
  if (format == "g" || format == "f") {
    return "floats, which lose a long id's last digits; read the column as text";
  }
  return "Arrow's '" + std::string(format) + "'";
}

template <class Structure>
ArrowPtr<Structure> take_from(PyObject* capsule) {
  auto* given = static_cast<Structure*>(
      checked(PyCapsule_GetPointer(checked(capsule), Structure::capsule_name)));
  if (given->release == nullptr) {
    throw Error(Errc::invalid_argument, "the column has been consumed already");
  }
  ArrowPtr<Structure> taken(new Structure(*given));
  given->release = nullptr;
  return taken;
}

template <class Structure>
ArrowPtr<Structure> pull(ArrowArrayStream& stream, int (*get)(ArrowArrayStream*, Structure*)) {
  ArrowPtr<Structure> result(new Structure());
  if (get(&stream, result.get()) != 0) {
    const char* message = stream.get_last_error(&stream);
    throw Error(Errc::io_failure,
                std::string("the column could not be read: ") + (message ? message : "no reason"));
  }
  return result;
}

}  // namespace

InputColumn::InputColumn(PyObject* source) {
  if (PyObject_HasAttrString(source, "__arrow_c_array__") == 0) {
    read_stream(source);
    return;
  }
  const Ref pair = owned(PyObject_CallMethod(source, "__arrow_c_array__", nullptr));
  choose_reader(*take_from<ArrowSchema>(PyTuple_GetItem(pair.get(), 0)));
  add(take_from<ArrowArray>(PyTuple_GetItem(pair.get(), 1)));
}

void InputColumn::read_stream(PyObject* source) {
  if (PyObject_HasAttrString(source, "__arrow_c_stream__") == 0) {
    raise_type_error("column", "an Arrow array, such as pyarrow's or a Polars Series", source);
  }
  const auto stream = take_from<ArrowArrayStream>(
      owned(PyObject_CallMethod(source, "__arrow_c_stream__", nullptr)).get());
  choose_reader(*pull(*stream, stream->get_schema));
  for (auto chunk = pull(*stream, stream->get_next); chunk->release != nullptr;
       chunk = pull(*stream, stream->get_next)) {
    add(std::move(chunk));
  }
}

void InputColumn::choose_reader(const ArrowSchema& schema) {
  const auto* type = std::ranges::find(cell_types, schema.format, &CellType::format);
  if (schema.dictionary != nullptr) {
    PyErr_SetString(PyExc_TypeError, "the column is dictionary-encoded; cast it to plain text");
    throw Raised();
  }
  if (type == cell_types.end()) {
    PyErr_Format(PyExc_TypeError,
                 "expected one column of text, UUIDs, bytes or 64-bit integers, not %s",
                 describe_refused(schema.format).c_str());
    throw Raised();
  }
  read_ = type->read;
  is_text_ = type->is_text;
}

void InputColumn::add(ArrowPtr<ArrowArray> chunk) {
  size_ += static_cast<std::size_t>(chunk->length);
  chunks_.push_back(std::move(chunk));
}

Uuid InputColumn::uuid_of_cell(std::string_view bytes) {
  if (bytes.size() != sizeof(Bytes)) {
    throw Error(Errc::invalid_length, "expected 16 bytes, found " + std::to_string(bytes.size()));
  }
  return Uuid(element_of<Bytes>(bytes.data(), 0));
}

void InputColumn::raise_at_row(const Error& error, std::size_t row) {
  const std::string place = "row " + std::to_string(row) + ": ";
  if (const auto* in_text = dynamic_cast<const ParseError*>(&error)) {
    throw ParseError(error.code(), place + std::string(in_text->reason()), in_text->offset());
  }
  throw Error(error.code(), place + error.what());
}

}  // namespace idmill::python
