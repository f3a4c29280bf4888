#include "api/find.hpp"

#include <string>

#include "analysis/plausible.hpp"
#include "api/id_fields.hpp"
#include "idmill/inspect.hpp"

namespace idmill::api {

std::vector<std::string_view> findable_forms() {
  std::vector<std::string_view> forms(names<Form>.begin(), names<Form>.end());
  std::erase_if(forms, [](std::string_view name) {
    return !is_findable(from_name<Form>(name).value_or(Form::integer));
  });
  return forms;
}

FindRequest read_find(Fields& fields) {
  FindRequest request{.since = fields.time("since"), .until = fields.time("until")};
  request.options.form = fields.choice<Form>("from", findable_forms());
  if (request.since && request.until && *request.since > *request.until) {
    fields.refuse({"since"}, "is later than " + fields.label("until"));
  }
  return request;
}

bool is_wanted(const FoundId& found, const FindRequest& request) {
  // Most bare hex is a digest or a trace id, unless both its version and its time make sense.
  if (!request.options.form && found.decoded.form == Form::hex && found.text.size() == 32) {
    const auto time = found.decoded.id.timestamp();
    if (!time || !detail::plausible_times(request.now).holds(*time)) {
      return false;
    }
  }
  if (!request.since && !request.until) {
    return true;
  }
  const auto time = identify(found.decoded, request.now).time;
  return time && *time >= request.since.value_or(*time) &&
         (!request.until || *time < *request.until);
}

Result<Json> answer_find(Fields& fields) {
  const std::string_view input = fields.required("input");
  const FindRequest request = read_find(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  IdFinder finder(request.options);
  finder.feed(input);
  finder.finish();
  std::vector<std::string> ids;
  while (const auto piece = finder.next()) {
    if (piece->id && is_wanted(*piece->id, request)) {
      ids.emplace_back(piece->id->text);
    }
  }
  return ids_json(ids);
}

}  // namespace idmill::api
