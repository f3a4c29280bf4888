#pragma once

#include <array>
#include <string>
#include <string_view>

#include "db/migrate/model/text.hpp"
#include "idmill/error.hpp"
#include "idmill/names.hpp"

namespace idmill::db::migrate {

/// Why a step did not go on. Programs read these names in --json: never change one.
enum class Code {
  unsupported_server,
  pooled_connection,
  not_found,
  bad_option,
  unsupported_schema,
  nothing_to_migrate,
  other_options,
  other_migration,
  wrong_stage,
  bad_state,
  triggers_would_fire,
  verification_failed,
  dependent_objects,
  unfollowed_links,
  not_confirmed,
  schema_changed,
  values_do_not_fit,
  gave_up,
  rewrite_too_slow,
  bad_script,
  unknown_outcome,
  not_quiet,
};

/// Its message is the headline, then each reason on a line of its own.
class Refusal : public Error {
 public:
  Refusal(Code why, const std::string& headline, const Strings& reasons);

  Code why() const noexcept { return why_; }
  const std::string& json() const noexcept { return json_; }

 private:
  Code why_;
  std::string json_;
};

[[noreturn]] void refuse(Code why, const std::string& headline, const Strings& reasons = {});
void refuse_if_any(Code why, const std::string& headline, const Strings& reasons);

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Code> = std::to_array<std::string_view>(
    {"unsupported-server", "pooled-connection",   "not-found",
     "bad-option",         "unsupported-schema",  "nothing-to-migrate",
     "other-options",      "other-migration",     "wrong-stage",
     "bad-state",          "triggers-would-fire", "verification-failed",
     "dependent-objects",  "unfollowed-links",    "not-confirmed",
     "schema-changed",     "values-do-not-fit",   "gave-up",
     "rewrite-too-slow",   "bad-script",          "unknown-outcome",
     "not-quiet"});
