// Prints what the table of engine facts says of each collation given, for comparison with a server.

#include <cstdio>
#include <span>

#include "storage/engines.hpp"

int main(int argc, char** argv) {
  using idmill::Kind;
  for (const char* name : std::span(argv + 1, argv + argc)) {
    std::printf("%s%s%s\n", idmill::detail::collation_misorders(name, Kind::ulid) ? "ulid " : "",
                idmill::detail::collation_misorders(name, Kind::v7) ? "uuid " : "",
                idmill::detail::collation_ignores_case(name) ? "case" : "");
  }
}
