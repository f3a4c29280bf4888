#pragma once

// Rebuilds tables online in a new shape. Each gets a shadow: a copy that triggers keep in step. One
// RENAME TABLE then exchanges them all, and the old tables are dropped. Values are copied as they
// are. A migration has one such copy at a time, whose progress is all in the catalog.

#include <functional>
#include <string>
#include <vector>

#include "db/migrate/mysql/draft.hpp"

namespace idmill::db::migrate::mysql {

/// What a table is to become. Its triggers, checks, foreign keys and counter are carried over, so
/// none of the first three may name a dropped column.
struct Shape {
  TableName table;
  /// From integer columns to their new integer types.
  Bindings types;
  /// The columns that `clauses` drop.
  Strings dropped;
  /// Of an ALTER TABLE on the empty shadow. They rename no column and change no constraint.
  Strings clauses;
  /// Columns that are NOT NULL and have a unique index, before and after. If empty, those of the
  /// primary key, or of the first other index that will do.
  Strings key;
};

using Shapes = std::vector<Shape>;

/// Why the tables cannot be rebuilt so, in sentences.
Strings obstacles_to_copy(const Catalog& catalog, const Shapes& shapes);
/// Those of them that concern one table alone.
Strings obstacles_in_table(const Catalog& catalog, const Shape& shape);
/// MySQL 9 cannot always place a trigger after another under LOCK TABLES, as a swap must.
bool carries_triggers(Session& session);
/// On the database, beyond any migration's. A copy also needs PROCESS.
Strings copy_privileges();
/// Sentences on the privileges that a copy needs and this user lacks.
Strings lacking_to_copy(Session& session);

/// Adds the whole rebuild, which is planned when its turn comes, from the catalog of that moment.
/// It resumes a copy of the same shapes, and discards any other. It leaves `draft.objects` alone.
/// `table` and `outline` are for `plan`. With no shapes it does nothing.
Action& rebuild_by_copy(Draft& draft, const std::string& purpose, const TableName& table,
                        const Strings& outline,
                        const std::function<Shapes(const Catalog&)>& shapes);

/// Call it before every step. After a swap it finishes the copy. Before one it takes back what an
/// interrupted swap did to the triggers and foreign keys, and keeps the shadows.
void settle_copy(Draft& draft);
/// Removes all that a copy has made, if there is one when this action's turn comes.
void discard_copy(Draft& draft);
bool has_copy(const Draft& draft);

// The parts of a rebuild, for a migration that takes them in separate steps.

/// Makes the empty shadows, unless they are there and their tables are as they were.
void make_shadows(Draft& draft, const Shapes& shapes);
/// Adds the triggers and copies the rows. A second time, it mends the rows that differ.
void fill_shadows(Draft& draft, const Shapes& shapes);
/// Sentences on why the shadows must be made or filled again.
Strings outdated_shadows(const Draft& draft, const Shapes& shapes);
/// That the two sides are equal, row for row. It has no headline; `cure` ends each fault.
Proof compare_shadows(const Draft& draft, const Shapes& shapes, const std::string& cure = {});
/// Needs that proof. Exchanges the tables, and removes all that the copy has made.
void swap_shadows(Draft& draft, const Shapes& shapes);

}  // namespace idmill::db::migrate::mysql
