#include "cli/support/advice_json.hpp"

namespace idmill::app {
namespace {

Json advised_column_json(const AdvisedColumn& column) {
  Json recipes = Json::array();
  for (const Recipe& recipe : column.recipes) {
    recipes.push_back(
        {{"language", recipe.language}, {"code", recipe.code}, {"note", recipe.note}});
  }
  return {{"name", column.name},
          {"kind", name_of(column.kind)},
          {"storage", column.storage ? Json(name_of(*column.storage)) : Json()},
          {"recipes", recipes}};
}

}  // namespace

Json advice_json(const Advice& advice, Engine engine) {
  Json columns = Json::array();
  for (const AdvisedColumn& column : advice.columns) {
    columns.push_back(advised_column_json(column));
  }
  Json schemes = Json::array();
  for (const SchemeSummary& row : scheme_summaries()) {
    schemes.push_back({{"name", row.name},
                       {"size", row.size},
                       {"text_length", row.text_length},
                       {"order", row.order},
                       {"case", row.letter_case},
                       {"url_safe", row.url_safe},
                       {"leaks", row.leaks}});
  }
  return {
      {"scheme", advice.scheme}, {"title", advice.title},         {"engine", name_of(engine)},
      {"reason", advice.reason}, {"runner_up", advice.runner_up}, {"definition", advice.definition},
      {"columns", columns},      {"traps", advice.traps},         {"caution", advice.caution},
      {"schemes", schemes}};
}

}  // namespace idmill::app
