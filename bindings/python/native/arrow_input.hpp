#pragma once

// A column that another library hands over, read where it lies.

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "arrow_abi.hpp"
#include "idmill/error.hpp"
#include "idmill/uuid.hpp"
#include "module.hpp"

namespace idmill::python {

class InputColumn {
 public:
  /// `source` has `__arrow_c_array__` or `__arrow_c_stream__`.
  explicit InputColumn(PyObject* source);

  std::size_t size() const noexcept { return size_; }

  /// In order, calls `on_null(row)`, or `on_value(row, value)` with a Uuid for bytes and a
  /// std::string_view for text and numbers. An Error gains the row's number. Needs no GIL.
  template <class OnValue, class OnNull>
  void for_each(OnValue on_value, OnNull on_null) const {
    std::size_t row = 0;
    try {
      for (const ArrowPtr<ArrowArray>& chunk : chunks_) {
        for (std::int64_t i = chunk->offset; i < chunk->offset + chunk->length; ++i, ++row) {
          Scratch scratch;
          if (is_null(*chunk, i)) {
            on_null(row);
          } else if (is_text_) {
            on_value(row, read_(*chunk, i, scratch));
          } else {
            on_value(row, uuid_of_cell(read_(*chunk, i, scratch)));
          }
        }
      }
    } catch (const Error& error) {
      raise_at_row(error, row);
    }
  }

  /// Room for a number's digits.
  using Scratch = std::array<char, 20>;
  using ReadCell = std::string_view (*)(const ArrowArray&, std::int64_t index, Scratch&);

 private:
  void read_stream(PyObject* source);
  void choose_reader(const ArrowSchema& schema);
  void add(ArrowPtr<ArrowArray> chunk);

  bool is_null(const ArrowArray& chunk, std::int64_t index) const noexcept {
    if (read_ == nullptr) {
      return true;
    }
    const auto* valid = static_cast<const std::uint8_t*>(chunk.buffers[0]);
    return valid != nullptr && (valid[index / 8] >> (index % 8) & 1) == 0;
  }

  static Uuid uuid_of_cell(std::string_view bytes);
  [[noreturn]] static void raise_at_row(const Error& error, std::size_t row);

  std::vector<ArrowPtr<ArrowArray>> chunks_;
  std::size_t size_ = 0;
  /// Null for Arrow's type of nothing but nulls.
  ReadCell read_ = nullptr;
  bool is_text_ = false;
};

}  // namespace idmill::python
