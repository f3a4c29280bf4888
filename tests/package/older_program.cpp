// Built against headers that know one form only, and run against the real library.

#include <array>
#include <iostream>

#include "idmill/form.hpp"
#include "idmill/idmill.h"

int main() {
  for (const char* text : {"017f22e2-79b0-7cc3-98c4-dc0c0c07398f", "01FWHE4YDGFK1SHH6W1G60EECF"}) {
    std::cout << idmill::name_of(idmill::decode(text)->form) << '\n';
  }
  // The library must look the name up in its own list.
  const idmill_id nil{};
  std::array<char, IDMILL_MAX_TEXT_SIZE> text{};
  idmill_encode(&nil, "urn", text.data(), text.size());
  std::cout << text.data() << '\n';
  return 0;
}
