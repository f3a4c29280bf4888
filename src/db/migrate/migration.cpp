#include "db/migrate/migration.hpp"

#include <array>

#include "db/migrate/catalog.hpp"
#include "db/migrate/object_names.hpp"

namespace idmill::db::migrate {
namespace {

/// By stage.
constexpr auto next_moves = std::to_array<std::string_view>({
    "Run `plan` to see what would happen, then `expand`.",
    "Run `expand` again to finish it, or `rollback`.",
    "Run `backfill`.",
    "Run `verify`.",
    "The application may now read and write UUIDs. Stop here to keep the integer key, or run "
    "`switch`.",
    "Run `switch` again to finish it, or `rollback`.",
    "Once nothing reads or writes the integers, run `contract --yes`. Until then `rollback` is "
    "open.",
    "Run `contract --yes` again to finish it, or `rollback`.",
    "The migration is complete.",
    "Run `rollback` again to finish it.",
});
static_assert(next_moves.size() == names<Stage>.size());

}  // namespace

void Migration::commit(const Locks& locks, const std::function<Strings()>& statements) {
  session.change(locks, [&] {
    Strings list = statements();
    if (!session.rehearsing()) {
      list.push_back("INSERT INTO " + state_table(state.parent).sql() + " VALUES (" +
                     std::to_string(state_format) + ", " + literal(encode(state)) +
                     ") ON CONFLICT (format) DO UPDATE SET state = excluded.state");
    }
    return list;
  });
}

void Migration::save() {
  commit({}, [] { return Strings(); });
}

void Migration::require(Stage stage, Step step) const {
  if (state.stage < stage || state.stage == Stage::rolling_back) {
    refuse("cannot " + std::string(name_of(step)) + ": the migration of " + state.parent.shown() +
           " is " + std::string(name_of(state.stage)) + ". " + what_next(state));
  }
}

Migration open_migration(Session& session, const Table& parent) {
  const Table table = state_table(parent);
  const Value trusted = session.read_value("state_is_trusted", {table.sql(), parent.sql()});
  if (trusted.is_null()) {
    return {session, {.parent = parent}};
  }
  if (!trusted.boolean()) {
    refuse(table.shown() + " does not belong to the owner of " + parent.shown());
  }
  const Rows rows = session.connection().query("SELECT format, state FROM " + table.sql() +
                                               " ORDER BY format DESC");
  if (rows.empty()) {
    refuse(table.shown() + " is empty: restore the migration's state from a dump of its data");
  }
  const State state = decode(rows[0][0].integer(), rows[0][1].text());
  if (state.parent != parent ||
      (state.stage != Stage::rolling_back && !find_column(session, parent, state.id))) {
    refuse(table.shown() + " describes " + state.parent.shown(state.id) +
           ", which is not there: undo its renaming or, if the table was made anew, drop " +
           table.shown());
  }
  return {session, state};
}

std::string what_next(const State& state) {
  return std::string(next_moves.at(static_cast<std::size_t>(state.stage)));
}

std::string count_rows(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits + (count == 1 ? " row" : " rows");
}

}  // namespace idmill::db::migrate
