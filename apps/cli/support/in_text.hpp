#pragma once

// Reading text in which ids lie among other things.

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/command.hpp"
#include "idmill/find.hpp"
#include "idmill/result.hpp"

namespace idmill::app {

/// Input in which ids would not be found: compressed, binary, or wide text that was not named as
/// such.
class UnreadableText : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// --from FORM, with the forms that can be found in text.
Option findable_form_option();

/// Passes on each block of a file, or of standard input for "-", read as --encoding says, until
/// `take` returns false. Throws `UnreadableText`.
void for_each_block(const std::string& path, const Arguments& arguments,
                    const std::function<bool(std::string_view)>& take);

/// The same input, as the pieces that `IdFinder` makes of it. If it held binary data, that is
/// thrown after the last piece.
void for_each_piece(const std::string& path, const Arguments& arguments, const FindOptions& options,
                    const std::function<void(const IdFinder::Piece&)>& take);

/// Copies standard input to standard output with each id replaced. One whose replacement fails is
/// reported and left as it was. Reads --from, --to and --encoding, and returns the exit status.
int rewrite_ids_in_text(const Arguments& arguments,
                        const std::function<Result<std::string>(const Decoded&)>& replacement);

}  // namespace idmill::app
