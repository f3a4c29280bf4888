#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "common/command.hpp"
#include "common/input.hpp"
#include "idmill/error.hpp"
#include "idmill/form.hpp"
#include "text/trim.hpp"

namespace idmill::app {

/// The positional ID…, --from FORM and --lenient.
Option ids_option();
Option from_option();
Option lenient_option();

/// --flavor and --epoch, for a Snowflake.
Option flavor_option();
Option epoch_option();

/// --json, for a command that answers each id, and for one that gives one answer.
Option json_lines_option();
Option json_option();

/// The ID arguments or, with none, the lines of standard input. Blank lines are skipped unless
/// kept, and spaces and quotes around an id are dropped. The command has `ids_option` and
/// `encoding_option`.
class IdInput {
 public:
  explicit IdInput(const Arguments& arguments, bool keeps_blank_lines = false);

  /// Takes the ID arguments as they are, as a script will go on to use them. Lines are still
  /// trimmed.
  void keep_arguments_whole() noexcept { trims_ = lines_.has_value(); }

  /// The view lasts until the next call.
  std::optional<std::string_view> next() {
    while (const auto line = lines_ ? lines_->next() : next_argument()) {
      const std::string_view id = trims_ ? detail::trim_id(*line) : *line;
      if (!id.empty() || !lines_ || keeps_blank_lines_) {
        line_ = *line;
        id_ = id;
        ++ids_read_;
        return id;
      }
    }
    return std::nullopt;
  }

  /// Reports that the id last returned is bad, with its line, column and reason.
  void reject(const Failure& failure);

  /// `exit_failure` once an id was rejected.
  int exit_status() const noexcept { return rejected_ ? exit_failure : exit_ok; }

 private:
  std::optional<std::string_view> next_argument() const {
    return ids_read_ < arguments_.size() ? std::optional<std::string_view>(arguments_[ids_read_])
                                         : std::nullopt;
  }

  const std::vector<std::string>& arguments_;
  std::optional<LineReader> lines_;
  std::string_view line_;
  std::string_view id_;
  std::size_t ids_read_ = 0;
  bool keeps_blank_lines_;
  bool trims_ = true;
  bool rejected_ = false;
};

}  // namespace idmill::app
