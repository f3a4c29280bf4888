#include "api/find.hpp"

#include <string>

#include "analysis/inspect/readings.hpp"
#include "api/id_fields.hpp"
#include "families/family.hpp"
#include "idmill/inspect.hpp"

namespace idmill::api {

std::vector<std::string_view> findable_forms() {
  std::vector<std::string_view> forms(names<Form>.begin(), names<Form>.end());
  std::erase_if(forms, [](std::string_view name) {
    return !is_findable(from_name<Form>(name).value_or(Form::integer));
  });
  return forms;
}

std::vector<std::string_view> kinds_found() {
  return detail::kind_names([](const detail::Family& family) {
    return family.made_from != detail::MadeFrom::nothing && family.parse != nullptr;
  });
}

FindRequest read_find(Fields& fields) {
  FindRequest request{.kind = read_kind(fields, kinds_found()),
                      .since = fields.time("since"),
                      .until = fields.time("until")};
  request.options.form = fields.choice<Form>("from", findable_forms());
  if (request.since && request.until && *request.since > *request.until) {
    fields.refuse({"since"}, "is later than " + fields.label("until"));
  }
  if (!request.kind) {
    request.options.other_kinds = OtherKinds{request.now};
  } else if (const detail::Family family = *detail::family_of(*request.kind); !family.form) {
    request.options.other_kinds = OtherKinds{request.now, request.kind};
    fields.refuse({"from"}, "applies only to ids of 128 bits");
    if (family.numeric && !family.has_time()) {
      fields.refuse({"since", "until"},
                    "needs " + fields.label("flavor") + " or " + fields.label("epoch"));
    }
  }
  return request;
}

bool is_doubtful_hex(const FoundId& found, const FindRequest& request) {
  return found.decoded.form == Form::hex && found.text.size() == detail::hex_text_size &&
         !request.options.form && !detail::is_dated_uuid(found.decoded.id, request.now);
}

bool is_wanted(const FoundId& found, const FindRequest& request) {
  if (is_doubtful_hex(found, request)) {
    return false;
  }
  if (!request.kind && !request.since && !request.until) {
    return true;
  }
  std::optional<PreciseTime> time;
  if (found.other_kind) {
    time = AnyId::parse(found.text, *found.other_kind)->time(request.kind.value_or(KindSpec()));
  } else {
    const Identity identity = detail::likeliest_identity(found.decoded, request.now);
    const Kind kind = identity.layout == Layout::sqlserver ? Kind::sqlserver : identity.kind;
    if (request.kind && request.kind->kind != kind) {
      return false;
    }
    time = identity.time;
  }
  return (!request.since && !request.until) || (time && *time >= request.since.value_or(*time) &&
                                                (!request.until || *time < *request.until));
}

std::string_view readable_text(const FoundId& found, std::string& buffer) {
  if (!found.embedded || found.other_kind) {
    return found.text;
  }
  buffer = found.decoded.id.to_string();
  if (found.decoded.form == Form::uuid) {
    const std::size_t hyphen_size = (found.text.size() - detail::hex_text_size) / 4;
    std::size_t at = 0;
    for (char& c : buffer) {
      const bool hyphen = c == '-';
      c = hyphen ? c : found.text[at];
      at += hyphen ? hyphen_size : 1;
    }
  }
  return buffer;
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
  std::string buffer;
  while (const auto piece = finder.next()) {
    if (piece->id && is_wanted(*piece->id, request)) {
      ids.emplace_back(readable_text(*piece->id, buffer));
    }
  }
  return ids_json(ids);
}

}  // namespace idmill::api
