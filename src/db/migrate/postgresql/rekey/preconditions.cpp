#include "db/migrate/postgresql/rekey/link_triggers.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/published_views.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {

namespace {

Strings users_of_twins(const Catalog& catalog, const Migration& migration) {
  Dependents users =
      dependents_of(catalog, migration, added_columns(migration), twin_keys(catalog, migration));
  std::erase_if(users.objects, [&](const Dependent& object) {
    const schema::Trigger* trigger = trigger_of(catalog, object);
    return trigger != nullptr &&
           without_twins(*trigger, migration.twins_in(catalog.root(object.relation()))) !=
               trigger->definition;
  });
  return obstacles_to_dropping(users);
}

}  // namespace

std::vector<Proof> RekeyMover::preconditions(Step step) {
  const Catalog& catalog = draft_.catalog;
  const Migration& migration = draft_.migration;
  if (step == Step::backfill) {
    return {tables_are_writable()};
  }
  std::vector<Proof> proofs{{.code = Code::schema_changed, .faults = altered_views(draft_)}};
  if (step == Step::switch_key) {
    Proof& movable = proofs.emplace_back(Proof{.code = Code::unsupported_schema});
    for (const Parent& parent : migration.rekey().parents) {
      append(movable.faults, draft_.session.read_list("key_refusals", {quote(parent.table)}));
    }
  } else if (step == Step::contract) {
    replacement_ = std::make_unique<IntegerReplacement>(catalog, migration);
    append(draft_.plan.notes,
           each(replacement_->warnings(), [](const auto& one) { return "warning: " + one; }));
    proofs.push_back({.code = Code::dependent_objects, .faults = replacement_->obstacles()});
  } else if (step != Step::verify && step != Step::alter) {
    proofs.push_back(views_are_unused(draft_));
    proofs.back().faults = step == Step::rollback ? users_of_twins(catalog, migration) : Strings();
  }
  return proofs;
}

}  // namespace idmill::db::migrate::postgresql
