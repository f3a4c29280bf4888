// The choices that the page offers, so that it lists none of the library's names itself.

#include "idmill/advise.hpp"
#include "idmill/alphabet.hpp"
#include "idmill/form.hpp"
#include "idmill/layout.hpp"
#include "operations.hpp"
#include "storage/engines.hpp"

namespace idmill::web {
namespace {

std::string storage_label(Storage storage) {
  const detail::StorageFacts& facts = detail::facts_of(storage);
  if (facts.holds == detail::Holds::text) {
    return "text";
  }
  return std::string(facts.type) + (facts.layout == Layout::mysql_swap ? ", swap flag" : "");
}

Json engines_json() {
  Json engines = Json::array();
  for (std::size_t i = 0; i < names<Engine>.size(); ++i) {
    engines.push_back(
        {{"name", names<Engine>[i]}, {"title", detail::facts_of(static_cast<Engine>(i)).title}});
  }
  return engines;
}

Json storages_json() {
  Json storages = Json::array();
  for (std::size_t i = 0; i < names<Storage>.size(); ++i) {
    const auto storage = static_cast<Storage>(i);
    storages.push_back({{"name", name_of(storage)},
                        {"engine", detail::facts_of(engine_of(storage)).title},
                        {"type", storage_label(storage)},
                        {"order", name_of(order_of(storage))}});
  }
  return storages;
}

}  // namespace

Result<Json> answer_catalog(Fields& /*fields*/) {
  Json questions = Json::array();
  for (const Question& question : advice_questions()) {
    questions.push_back({{"flag", question.flag},

                         {"text", question.text}});
  }
  return Json{{"forms", names<Form>},      {"layouts", names<Layout>},
              {"engines", engines_json()}, {"storages", storages_json()},
              {"questions", questions},    {"alphabet", Alphabet::default_symbols}};
}

}  // namespace idmill::web
