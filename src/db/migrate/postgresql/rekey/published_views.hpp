#pragma once

// Keeps the views and types of --keep-names in step with their sources. Each one's comment holds a
// digest of the statements that made it, and one of what it was then: so a later step can tell a
// source that has changed from a view that someone has changed.

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// Makes the views, and makes again each one whose source has changed.
void publish_views(Draft& draft);
/// The same, but only if they are there already.
void follow_tables(Draft& draft);

/// Sentences on the views whose sources have changed since they were published.
Strings outdated_views(const Draft& draft);
/// Sentences on the views that have been changed themselves, as by DDL on the new search path.
Strings altered_views(const Draft& draft);
/// That nothing of the user's depends on one that goes when the migration ends.
Proof views_are_unused(const Draft& draft);

}  // namespace idmill::db::migrate::postgresql
