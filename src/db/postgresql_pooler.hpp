#pragma once

#include "db/postgresql_link.hpp"

namespace idmill::db {

/// Whether `link`, which is to `url` and outside a transaction, keeps one server process to itself.
bool has_own_session(const PostgresqlLink& link, const Url& url);

}  // namespace idmill::db
