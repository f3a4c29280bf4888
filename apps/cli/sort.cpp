#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/output.hpp"
#include "idmill/order.hpp"

namespace idmill::app {
namespace {

/// How an id was written. Each distinct one is stored once.
struct Spelling {
  Form form;
  std::string prefix;

  friend std::strong_ordering operator<=>(const Spelling&, const Spelling&) = default;
};

struct SortEntry {
  detail::Words key;
  Uuid id;
  const Spelling* spelling;
};

Failure refused_by_mariadb(const Uuid& id) {
  return {Errc::invalid_argument,
          "MariaDB's UUID type refuses this value as text, and changes it to " +
              mariadb_read_back(id).to_string() + " as binary; use BINARY(16)"};
}

int run_sort(const Arguments& arguments) {
  const Order order = arguments.choice<Order>("--order").value_or(Order::bytes);
  const DecodeOptions options = decode_options(arguments);
  IdInput input(arguments);
  std::set<Spelling> spellings;
  std::vector<SortEntry> entries;
  while (const auto text = input.next()) {
    const Result<Decoded> decoded = decode(*text, options);
    if (!decoded) {
      input.reject(decoded.error());
    } else if (order == Order::mariadb && mariadb_fate(decoded->id) == MariadbFate::refused) {
      input.reject(refused_by_mariadb(decoded->id));
    } else {
      const auto spelling = spellings.insert({decoded->form, std::string(decoded->prefix)}).first;
      entries.push_back({detail::words_of(sort_key(decoded->id, order)), decoded->id, &*spelling});
    }
  }
  std::ranges::sort(entries, [](const SortEntry& a, const SortEntry& b) {
    return a.key != b.key ? a.key < b.key : *a.spelling < *b.spelling;
  });
  for (const SortEntry& entry : entries) {
    if (!entry.spelling->prefix.empty()) {
      write(entry.spelling->prefix);
      write("_");
    }
    write_line(encode(entry.id, entry.spelling->form));
  }
  return input.exit_status();
}

}  // namespace

Command sort_command() {
  return {"sort",
          "Sort ids as an engine or platform does",
          "Each id keeps its form, and duplicates stay. With --order mariadb, a value that "
          "MariaDB's UUID type would refuse or alter is reported and left out.",
          {ids_option(),
           {"--order", "ORDER", "Whose order to use (default: bytes)", choices_of<Order>()},
           from_option(),
           lenient_option(),
           encoding_option()},
          {{"idmill new -n 5 | idmill sort --order sqlserver",
            "See what a uniqueidentifier column does to v7"},
           {"idmill sort --order mariadb < ids.txt", "Find the ids that MariaDB would not keep"}},
          run_sort};
}

}  // namespace idmill::app
