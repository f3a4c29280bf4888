#include "common/output.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "core/passwords.hpp"
#include "core/utf8.hpp"
#include "platform/program/program.hpp"

namespace idmill::app {
namespace {

std::array<char, output_block_size> pending_output;
std::size_t pending_size = 0;
std::span<char*> program_arguments;

void write_all(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = platform::write_some_output(bytes);
    if (!written) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    bytes.remove_prefix(*written);
  }
}

}  // namespace

void write(std::string_view text) {
  if (text.size() > output_block_size) {
    flush_output();
    write_all(text);
    return;
  }
  std::ranges::copy(text, reserve_output(text.size()).data());
  commit_output(text.size());
}

void write_line(std::string_view text) {
  write(text);
  reserve_output(1).front() = '\n';
  commit_output(1);
}

std::span<char> reserve_output(std::size_t size) {
  if (size > output_block_size - pending_size) {
    flush_output();
  }
  return std::span(pending_output).subspan(pending_size);
}

void commit_output(std::size_t size) { pending_size += size; }

void flush_output() { write_all({pending_output.data(), std::exchange(pending_size, 0)}); }

void hide_passwords_of(std::span<char*> arguments) { program_arguments = arguments; }

std::string without_passwords(std::string_view message) {
  const std::vector<std::string_view> arguments(program_arguments.begin(), program_arguments.end());
  return detail::without_passwords(message, arguments);
}

void report(std::string_view message) {
  flush_output();
  const std::string safe = without_passwords(message);
  message = safe;
  std::string shown = "idmill: ";
  while (!message.empty()) {
    const std::string_view line = message.substr(0, message.find('\n'));
    shown += detail::printable(line) + '\n';
    message.remove_prefix(std::min(line.size() + 1, message.size()));
  }
  std::fputs(shown.c_str(), stderr);
}

}  // namespace idmill::app
