#pragma once

// Standard output, written in large blocks, and messages on standard error. A failed write throws.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace idmill::app {

inline constexpr std::size_t output_block_size = std::size_t{64} << 10;

void write(std::string_view text);
void write_line(std::string_view text = {});

/// Room for at least `size` bytes, up to `output_block_size`, at the end of the pending output.
/// Fill some and call `commit_output`.
std::span<char> reserve_output(std::size_t size);
void commit_output(std::size_t size);

/// `run_program` calls this at the end, and readers call it before they wait for input.
void flush_output();

/// The program's arguments, which must last. `report` shows no password that stands in them.
void hide_passwords_of(std::span<char*> arguments);

/// `message` with *** for each password, for a failure that is not told through `report`.
std::string without_passwords(std::string_view message);

/// Prints "idmill: MESSAGE" on standard error. Control characters but line feeds are escaped.
void report(std::string_view message);

}  // namespace idmill::app
