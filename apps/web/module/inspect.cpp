// The Inspect panel: a row for each pasted line, and the place of a fault.

#include "api/inspect.hpp"

#include "api/id_fields.hpp"
#include "core/utf8.hpp"
#include "idmill/find.hpp"
#include "operations.hpp"
#include "text/iso8601.hpp"
#include "text/trim.hpp"

namespace idmill::web {
namespace {

/// The ids in a line that is not one itself, such as a line of a log.
Json ids_within(std::string_view text) {
  constexpr std::size_t most = 20;
  Json ids = Json::array();
  std::size_t from = 0;
  while (const auto found = find_id(text, from)) {
    if (found->text == text || ids.size() == most) {
      break;
    }
    ids.push_back(found->text);
    from = static_cast<std::size_t>(found->text.data() - text.data()) + found->text.size();
  }
  return ids;
}

}  // namespace

/// Cuts the input around the byte at `offset`, because JavaScript does not count in bytes.
Result<Json> answer_fault(Fields& fields) {
  const std::string_view text = api::read_id_text(fields);
  Json fault{{"within", ids_within(text)}};
  if (const auto offset = fields.count("offset", 0, text.size())) {
    const std::string_view before = text.substr(0, static_cast<std::size_t>(*offset));
    const std::string_view rest = text.substr(before.size());
    const std::size_t size = rest.empty() ? 0 : detail::code_point_size(rest);
    fault["place"] = {{"column", detail::count_code_points(before) + 1},
                      {"before", detail::printable(before)},
                      {"at", detail::printable(rest.substr(0, size))},
                      {"after", detail::printable(rest.substr(size))}};
  }
  return fault;
}

Result<Json> answer_identify(Fields& fields) {
  const InspectOptions options = api::read_inspect(fields);
  const Timestamp now = api::time_now();
  Json rows = Json::array();
  for (const std::string& line : fields.list("lines")) {
    const std::string_view text = detail::trim_id(line);
    if (text.empty()) {
      continue;
    }
    const Result<Identity> identity = identify(text, now, options);
    Json row{{"line", line}, {"text", detail::printable(text)}};
    if (identity) {
      row["kind"] = name_of(identity->kind);
      if (const auto time = identity->time) {
        row["time"] = detail::to_iso8601(*time, identity->time_decimals);
      }
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace idmill::web
