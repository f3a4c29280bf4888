#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/support/id_options.hpp"
#include "cli/support/id_output.hpp"
#include "cli/support/id_supply.hpp"
#include "common/command.hpp"
#include "common/output.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

constexpr std::uint64_t ids_per_block = 1024;

/// An option that would be ignored is refused, so that nobody relies on it.
void refuse_options_of_other_kinds(Kind kind, const Arguments& arguments) {
  const bool is_nanoid = kind == Kind::nanoid;
  const bool has_time = !is_nanoid && !is_name_based(kind) && kind != Kind::v4;
  const std::initializer_list<std::pair<std::string_view, bool>> applies = {
      {"--to", !is_nanoid},
      {"--prefix", !is_nanoid},
      {"--length", is_nanoid},
      {"--alphabet", is_nanoid},
      {"--at", has_time},
      {"--method", has_time && kind != Kind::v1 && kind != Kind::v6},
      {"--seed", !is_name_based(kind)},
      {"--namespace", is_name_based(kind)},
      {"--name", is_name_based(kind)},
  };
  for (const auto& [option, does_apply] : applies) {
    if (!does_apply) {
      arguments.refuse({option}, "does not apply to " + std::string(name_of(kind)));
    }
  }
}

void write_new_nanoids(std::uint64_t count, const Arguments& arguments) {
  NanoidGenerator generator = nanoid_supply(arguments);
  // Few enough that the longest ids, at 16 KiB each, stay within a few megabytes.
  constexpr std::uint64_t nanoids_per_block = 256;
  std::string text;
  while (count != 0) {
    const std::uint64_t block = std::min(count, nanoids_per_block);
    text.clear();
    generator.append(text, block, "\n");
    write(text);
    count -= block;
  }
}

Form natural_form(Kind kind) {
  if (kind == Kind::ulid) {
    return Form::ulid;
  }
  return kind == Kind::type_id ? Form::type_id : Form::uuid;
}

void write_new_ids(Kind kind, std::uint64_t count, const Arguments& arguments) {
  const bool raw = arguments.text("--to") == "raw";
  const Form form = arguments.choice<Form>("--to").value_or(natural_form(kind));
  if (raw || form != Form::type_id) {
    arguments.refuse({"--prefix"}, "applies only to a TypeID");
  }
  const std::string prefix = prefix_given(arguments).value_or("");
  const IdSupply supply = id_supply(kind, arguments);
  std::vector<Uuid> ids;
  for (; count != 0; count -= ids.size()) {
    ids.resize(std::min(count, ids_per_block));
    supply(ids);
    if (raw) {
      write({reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(Uuid)});
    } else {
      write_ids(ids, form, prefix);
    }
  }
}

int run_new(const Arguments& arguments) {
  const Kind kind = arguments.choice<Kind>("KIND").value_or(Kind::v7);
  const std::uint64_t count = parse_count("--count", arguments.text("--count").value_or("1"));
  refuse_options_of_other_kinds(kind, arguments);
  if (is_name_based(kind) && count > 1) {
    throw UsageError("--count: a name has one id, and more would be duplicates");
  }
  if (kind == Kind::nanoid) {
    write_new_nanoids(count, arguments);
  } else {
    write_new_ids(kind, count, arguments);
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
      "method is random or --at is given. A monotonic ULID's neighbours can be guessed.",
      {
          {"KIND", "", "What to make; v7 by default", kinds_made()},
          {"-n,--count", "COUNT", "How many; 1 by default"},
          {"--to", "FORM", "How to write them; raw is 16 bytes each", std::move(forms)},
          {"--at", "TIME",
           "The time they carry: ISO 8601, a date or Unix milliseconds. Such ids are distinct but "
           "unordered, whatever the method"},
          {"--seed", "N", "Repeat the same random bits. For tests only: such ids can be predicted"},
          {"--method",
           "M",
           "The order within a millisecond; by default counter for v7, monotonic for ULID",
           {"counter", "counter12", "sub-ms", "random", "monotonic"}},
          {"--length", "N", "A Nano ID's symbols, 1 to 4096; 21 by default"},
          {"--alphabet", "SYMBOLS", "A Nano ID's 2 to 256 distinct characters"},
          {"--prefix", "P", "A TypeID's type: a-z and _"},
          {"--namespace", "NS", "For v3, v5 and v8: dns, url, oid, x500 or a UUID"},
          {"--name", "TEXT", "For v3, v5 and v8: the name to hash"},
      },
      {
          {"idmill new", "One UUIDv7"},
          {"idmill new ulid -n 5", "Five ULIDs"},
          {"idmill new nanoid --length 12 --alphabet 0123456789abcdef", "A short Nano ID"},
          {"idmill new typeid --prefix user", "A TypeID"},
          {"idmill new v5 --namespace dns --name www.example.com", "The UUID of a name"},
          {"idmill new --at 2024-01-01 --seed 1", "The same v7 on every run, for a test"},
      },
      run_new};
}

}  // namespace idmill::app
