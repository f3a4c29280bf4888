#include "api/sort.hpp"
#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

int run_sort(const Arguments& arguments) {
  api::IdSorter sorter(read_request(api::read_sort, arguments));
  IdInput input(arguments);
  while (const auto text = input.next()) {
    if (const auto failure = sorter.add(*text)) {
      input.reject(*failure);
    }
  }
  if (arguments.has("--json")) {
    write_json(api::sorted_json(sorter));
  } else {
    sorter.for_each_in_order(write_line);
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
           json_option(),
           from_option(),
           lenient_option(),
           encoding_option()},
          {{"idmill new -n 5 | idmill sort --order sqlserver",
            "See what a uniqueidentifier column does to v7"},
           {"idmill sort --order mariadb < ids.txt", "Find the ids that MariaDB would not keep"}},
          run_sort};
}

}  // namespace idmill::app
