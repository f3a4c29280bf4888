#include <idmill/idmill.hpp>
#include <iostream>

int main() {
  const idmill::Uuid id = idmill::uuid7();
  std::cout << id << '\n' << idmill::to_ulid(id) << '\n';
  std::cout << idmill::uuid5(idmill::namespaces::dns, "www.example.com") << '\n';
  return 0;
}
