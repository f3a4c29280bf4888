#include "db/migrate/postgresql/states.hpp"

#include <algorithm>

#include "db/migrate/model/names.hpp"
#include "db/migrate/model/stored.hpp"
#include "db/migrate/postgresql/catalog.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

Migration read_state(Session& session, const TableName& table) {
  return state_in(table, session.connection().query("SELECT format, state FROM " + quote(table) +
                                                    " ORDER BY format DESC"));
}

void require_trust(Session& session, const TableName& table, const TableNames& described) {
  for (const TableName& each : described) {
    const Value trusted = session.read_value("state_is_trusted", {quote(table), quote(each)});
    if (!trusted.is_null() && !trusted.boolean()) {
      refuse(Code::bad_state, shown(table) + " does not belong to the owner of " + shown(each) +
                                  ". If that has changed, hand it over too, with the functions " +
                                  "and sequences named idmill_migrate_…, as REASSIGN OWNED does");
    }
  }
}

}  // namespace

std::vector<Migration> stored_states(Session& session, const TableNames& named) {
  std::vector<Migration> states;
  for (const Row& row : session.read("state_tables")) {
    const TableName table = table_in(row);
    // If a state cannot be read, only its table's name tells whose it is.
    bool concerned = std::ranges::any_of(
        named, [&](const TableName& each) { return state_table(each) == table; });
    try {
      if (concerned || row[2].boolean()) {
        const Migration migration = read_state(session, table);
        concerned = std::ranges::find_first_of(migration.chosen, named) != migration.chosen.end();
        require_trust(session, table, migration.chosen);
        states.push_back(migration);
      }
    } catch (const Refusal&) {
      if (concerned) {
        throw;
      }
    }
  }
  return states;
}

}  // namespace idmill::db::migrate::postgresql
