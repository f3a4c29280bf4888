#include "db/lab/workbench.hpp"

#include <utility>

namespace idmill::db::lab {

void ServerWorkbench::create_with(const Table& table, const std::string& statement) {
  // After an interrupt or a lost connection nobody knows whether the statement ran.
  table_to_drop_ = table.name();
  try {
    connection_->execute(statement);
  } catch (const DatabaseError& error) {
    if (!is_connection_failure(error)) {
      table_to_drop_.clear();
    }
    throw;
  }
}

void ServerWorkbench::drop() {
  if (table_to_drop_.empty()) {
    return;
  }
  const std::string statement = "DROP TABLE IF EXISTS " + std::exchange(table_to_drop_, {});
  try {
    connection_->execute(statement);
  } catch (const DatabaseError&) {
    connect(url_)->execute(statement);
  }
}

}  // namespace idmill::db::lab
