#pragma once

// An ORM such as Prisma names one schema in every statement, so the published schema must also have
// the tables, views and types that do not change. Each has a namesake there that passes through to
// it. Several migrations may share a schema, so these belong to none: their comments mark them.

#include <string>
#include <vector>

#include "db/migrate/postgresql/rekey/next_views.hpp"

namespace idmill::db::migrate::postgresql {

/// Whether a migration of these tables publishes them, without --publish.
bool publishes_all_by_default(Session& session, const TableNames& tables);

/// Adds those that today's schema calls for. The `changing` tables and views get none.
void add_pass_throughs(const Draft& draft, const TableNames& changing, NextViews& found);
/// Those that are there, without their statements, and the digest that each was sealed with.
std::vector<NextView> present_pass_throughs(const Draft& draft);
/// Those that go when this migration ends, whether they are there yet or not.
std::vector<NextView> last_pass_throughs(const Draft& draft);

/// The statements that give a published enum the labels that its source has gained.
Strings missing_labels(const Draft& draft, const NextView& type);
std::string drop_type(const TableName& type);
/// Sentences on the published types that have been changed themselves.
Strings altered_types(const Draft& draft);

}  // namespace idmill::db::migrate::postgresql
