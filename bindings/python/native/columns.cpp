// Whole columns of ids, as Arrow arrays. Other threads run meanwhile.

#include <array>
#include <chrono>
#include <utility>

#include "api/id_fields.hpp"
#include "arrow_input.hpp"
#include "arrow_output.hpp"
#include "call.hpp"
#include "id_time.hpp"
#include "idmill/generate.hpp"
#include "values.hpp"

namespace idmill::python {
namespace {

template <void (*fill)(std::span<Uuid>)>
PyObject* array_of_ids(const Call& call) {
  const auto [n] = call.bind({"n"}, {1, 1});
  OutputColumn output(OutputColumn::Type::uuid, static_cast<std::size_t>(natural_of(n, "n")));
  {
    const GilReleased released;
    fill(output.values<Uuid>());
  }
  return std::move(output).finish(call.state);
}

/// Calls `convert(output, row, value)` for each row that is not null.
template <class Convert>
PyObject* converted(const State& state, PyObject* column, OutputColumn::Type type,
                    Convert convert) {
  const InputColumn input(column);
  OutputColumn output(type, input.size());
  {
    const GilReleased released;
    input.for_each([&](std::size_t row, const auto& value) { convert(output, row, value); },
                   [&](std::size_t row) { output.set_null(row); });
  }
  return std::move(output).finish(state);
}

Decoded decode_cell(const Uuid& id, const DecodeOptions& /*options*/) { return {id}; }

Decoded decode_cell(std::string_view text, const DecodeOptions& options) {
  return decode_or_throw(text, options);
}

template <class Id>
void append_canonical(OutputColumn& output, std::size_t row, const Id& id) {
  std::array<char, Id::text_size> text;
  to_chars(text.data(), text.data() + text.size(), id);
  output.append_text(row, {text.data(), text.size()});
}

PyObject* parse_column(const Call& call) {
  const auto [column, form] = call.bind({"column", "form"}, {1, 2});
  const DecodeOptions options{optional_choice_of<Form>(form, "form")};
  return converted(call.state, column, OutputColumn::Type::uuid,
                   [&](OutputColumn& output, std::size_t row, const auto& value) {
                     output.values<Uuid>()[row] = decode_cell(value, options).id;
                   });
}

PyObject* encode_column(const Call& call) {
  const auto [column, form_name, prefix] = call.bind({"column", "form", "prefix"}, {1, 2});
  const Form form = optional_choice_of<Form>(form_name, "form").value_or(Form::uuid);
  const auto type = prefix_of(prefix, form);
  return converted(call.state, column, OutputColumn::Type::text,
                   [&](OutputColumn& output, std::size_t row, const auto& value) {
                     const Decoded decoded = decode_cell(value, {});
                     if (form == Form::uuid) {
                       append_canonical(output, row, decoded.id);
                     } else if (form == Form::ulid) {
                       append_canonical(output, row, to_ulid(decoded.id));
                     } else {
                       output.append_text(
                           row, api::spell_id(decoded.id, form, type.value_or(decoded.prefix)));
                     }
                   });
}

PyObject* times_of_column(const Call& call) {
  const auto [column, kind, flavor, epoch] =
      call.bind({"column", "kind", "flavor", "epoch"}, {1, 2});
  const TimeReader read_time(kind_spec_of(kind, flavor, epoch));
  return converted(
      call.state, column, OutputColumn::Type::time,
      [&](OutputColumn& output, std::size_t row, const auto& value) {
        if (const auto time = read_time(value)) {
          output.values<std::int64_t>()[row] =
              std::chrono::floor<std::chrono::microseconds>(*time).time_since_epoch().count();
        } else {
          output.set_null(row);
        }
      });
}

}  // namespace

std::span<PyMethodDef> column_functions() {
  static std::array functions{
      function<array_of_ids<fill_uuid7>>(
          "uuid7_array",
          "uuid7_array(n)\n--\n\n`n` increasing UUIDv7s, as an Arrow array of type arrow.uuid."),
      function<array_of_ids<fill_uuid4>>(
          "uuid4_array",
          "uuid4_array(n)\n--\n\n`n` UUIDv4s, as an Arrow array of type arrow.uuid."),
      function<parse_column>("parse_array",
                             "parse_array(column, form=None)\n--\n\n"
                             "parse() for each row of an Arrow column. Nulls stay null."),
      function<encode_column>("encode_array",
                              "encode_array(column, form='uuid', *, prefix=None)\n--\n\n"
                              "encode() for each row of an Arrow column. Nulls stay null."),
      function<times_of_column>(
          "timestamp_array",
          "timestamp_array(column, kind=None, *, flavor=None, epoch=None)\n--\n\n"
          "timestamp() for each row of an Arrow column, in microseconds and UTC, or null."),
  };
  return functions;
}

}  // namespace idmill::python
