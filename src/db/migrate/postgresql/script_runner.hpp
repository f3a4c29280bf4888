#pragma once

#include <memory>

#include "db/migrate/postgresql/session.hpp"
#include "db/migrate/run/script_runner.hpp"

namespace idmill::db::migrate::postgresql {

std::unique_ptr<ScriptRunner> script_runner(Session& session);

}  // namespace idmill::db::migrate::postgresql
