// The header's own text routines, compiled with a user's flags, against the plain ones.

#include <cstddef>
#include <string>

#include "idmill/generate.hpp"

int main() {
  int faults = 0;
  for (int round = 0; round < 50; ++round) {
    const idmill::Uuid id = idmill::uuid4();
    std::string plain(idmill::Uuid::text_size, '~');
    std::string inlined = plain;
    idmill::detail::write_hex(id.bytes(), true, plain.data());
    idmill::detail::format_uuid(id.bytes(), inlined.data());
    faults += plain == inlined ? 0 : 1;
    for (std::size_t change = 0; change < plain.size() * 256; ++change) {
      std::string text = plain;
      text[change / 256] = static_cast<char>(change % 256);
      idmill::Bytes bytes{};
      const bool good = idmill::detail::read_any_uuid(text, bytes);
      const auto parsed = idmill::Uuid::try_parse(text);
      faults += good == parsed.has_value() && (!good || parsed->bytes() == bytes) ? 0 : 1;
    }
  }
  return faults == 0 ? 0 : 1;
}
