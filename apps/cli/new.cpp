#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "api/id_maker.hpp"
#include "api/new.hpp"
#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

void write_raw_ids(const api::NewRequest& request) {
  api::IdMaker maker(request);
  std::vector<Uuid> ids;
  for (std::uint64_t left = request.count; left != 0; left -= ids.size()) {
    ids.resize(std::min<std::uint64_t>(left, output_block_size / sizeof(Uuid)));
    detail::raise_unless_ok(maker.fill(ids));
    write({reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(Uuid)});
  }
}

void write_new_ids(const api::NewRequest& request) {
  // More than a block of output, which is then written with no copy. The longest Nano IDs, at
  // 16 KiB each, go a few at a time.
  const std::uint64_t per_block =
      std::min<std::size_t>(2 * output_block_size / request.length, 3072);
  api::IdMaker maker(request);
  std::string lines;
  for (std::uint64_t left = request.count; left != 0;) {
    const std::uint64_t block = std::min(left, per_block);
    lines.clear();
    detail::raise_unless_ok(maker.append_lines(lines, block));
    write(lines);
    left -= block;
  }
}

int run_new(const Arguments& arguments) {
  api::Fields fields = fields_of(arguments, {{"kind", "KIND"}});
  const bool raw = arguments.text("--to") == "raw";
  if (raw) {
    arguments.refuse({"--json"}, "cannot go with --to raw");
    // Raw output is the bytes of the UUID.
    fields.add("to", {"uuid"});
  }
  const api::NewRequest request = read_request(api::read_new, std::move(fields));
  if (arguments.has("--json")) {
    write_json(or_usage_error(api::new_ids_json(request)));
  } else {
    raw ? write_raw_ids(request) : write_new_ids(request);
  }
  return exit_ok;
}

}  // namespace

Command new_command() {
  std::vector<std::string_view> forms = choices_of<Form>();
  forms.emplace_back("raw");
  return {
      "new",
      "Make ids",
      "Prints one id a line. v7, v6, ULID and TypeID come out strictly increasing, unless the "
      "method is random or --at is given.",
      {
          {"KIND", "",
           "What to make; v7 by default, and for uuid. A v7 shows its time, and a v4 nothing",
           api::kinds_made()},
          {"-n,--count", "COUNT", "How many; 1 by default"},
          {"--to", "FORM", "How to write them; raw is 16 bytes each", std::move(forms)},
          {"--at", "TIME",
           "The time they carry: ISO 8601, a date, Unix milliseconds or 1700000000s. Such ids are "
           "distinct but "
           "unordered"},
          {"--seed", "N", "Repeat the same random bits. For tests only: such ids can be predicted"},
          {"--method", "M",
           "The order within a millisecond; counter by default. A monotonic ULID is the last plus "
           "one, so its neighbours can be guessed",
           api::methods_of_making()},
          {"--length", "N", "A Nano ID's symbols, 1 to 4096; 21 by default"},
          {"--alphabet", "SYMBOLS",
           "A Nano ID's 2 to 256 distinct characters, each listed: no A-Z"},
          {"--prefix", "P", "A TypeID's type: a-z and _"},
          {"--namespace", "NS", "For v3, v5 and v8: dns, url, oid, x500 or a UUID"},
          {"--name", "TEXT", "For v3, v5 and v8: the name to hash"},
          {"--node", "N",
           "For a Snowflake: a number that no other generator has while this one runs"},
          flavor_option(),
          epoch_option(),
          json_option(),
      },
      {
          {"idmill new", "One UUIDv7"},
          {"idmill new ulid -n 5", "Five ULIDs"},
          {"idmill new nanoid --length 12 --alphabet 0123456789abcdef", "A short Nano ID"},
          {"idmill new typeid --prefix user", "A TypeID"},
          {"idmill new snowflake --node 7", "A Snowflake, arranged as Twitter's"},
          {"idmill new v5 --namespace dns --name www.example.com", "The UUID of a name"},
          {"idmill new --at 2024-01-01 --seed 1", "The same v7 on every run, for a test"},
      },
      run_new};
}

}  // namespace idmill::app
