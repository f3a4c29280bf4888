#pragma once

// Each adds a step's actions to the draft, and moves the draft's state on.

#include "db/migrate/mysql/draft.hpp"

namespace idmill::db::migrate::mysql {

void plan_step(Step step, Draft& draft);

void plan_expand(Draft& draft);
void plan_backfill(Draft& draft);
void plan_verify(Draft& draft);
void plan_switch(Draft& draft);
void plan_contract(Draft& draft);
void plan_cleanup(Draft& draft);
void plan_rollback(Draft& draft);

/// `verify`, then what `switch` does that is not done.
void complete_switch(Draft& draft);

}  // namespace idmill::db::migrate::mysql
