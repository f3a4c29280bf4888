#include "idmill/range.hpp"

#include "common/command.hpp"
#include "common/output.hpp"
#include "common/values.hpp"
#include "idmill/form.hpp"
#include "storage/engines.hpp"
#include "support/usage.hpp"

namespace idmill::app {
namespace {

void check_collation(const Arguments& arguments, Storage storage, Kind kind) {
  if (detail::facts_of(storage).holds != detail::Holds::text ||
      engine_of(storage) == Engine::sqlserver) {
    arguments.refuse({"--collation"}, "is for text columns, on any engine but SQL Server");
  }
  if (detail::collation_misorders(arguments.text("--collation").value_or(""), kind)) {
    throw UsageError("that collation does not keep " + std::string(name_of(kind)) +
                     " text in time order; give the column a binary one");
  }
}

int run_range(const Arguments& arguments) {
  const Kind kind = arguments.choice<Kind>("--kind").value_or(Kind::v7);
  const Timestamp from = parse_time("FROM", arguments.list("FROM").front());
  const Timestamp to = parse_time("TO", arguments.list("TO").front());
  const IdRange range = or_usage_error(id_range(from, to, kind));
  if (const auto storage = arguments.choice<Storage>("--sql")) {
    arguments.refuse({"--to"}, "does not go with --sql, whose storage decides the form");
    check_collation(arguments, *storage, kind);
    write_line(or_usage_error(range_sql(range, *storage, arguments.text("--column").value_or("id"),
                                        arguments.text("--table").value_or(""))));
    return exit_ok;
  }
  arguments.refuse({"--column", "--table", "--collation"}, "needs --sql");
  const Form form =
      arguments.choice<Form>("--to").value_or(kind == Kind::ulid ? Form::ulid : Form::uuid);
  write_line(encode(range.first, form));
  write_line(encode(range.second, form));
  return exit_ok;
}

}  // namespace

Command range_command() {
  return {
      "range",
      "Turn a span of time into a span of ids",
      "Prints the least id at FROM and the least id at TO, so that id >= first AND id < second "
      "selects the span through the key's index. A time is ISO 8601 (UTC unless it has an offset), "
      "a date, now, or Unix milliseconds.",
      {{"FROM", "", "The first moment of the span", {}, Occurs::required},
       {"TO", "", "The first moment after it", {}, Occurs::required},
       {"--kind", "KIND", "The kind of id (default: v7)", {"v7", "ulid", "sqlserver"}},
       {"--to", "FORM", "How to write the bounds", choices_of<Form>()},
       {"--sql", "STORAGE", "Print an SQL condition for this engine and column type",
        choices_of<Storage>()},
       {"--column", "NAME", "The column, unquoted and in its exact case (default: id)"},
       {"--table", "NAME", "A table or alias to put before the column"},
       {"--collation", "NAME", "A text column's collation or locale, refused if it misorders ids"}},
      {{"idmill range 2026-03-01 2026-04-01", "The bounds of March"},
       {"idmill range 2026-03-01 now --kind ulid --sql mysql:binary --column order_id",
        "A WHERE clause for ULIDs in BINARY(16)"}},
      run_range};
}

}  // namespace idmill::app
