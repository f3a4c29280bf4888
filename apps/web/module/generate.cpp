// The Generate panel: the page's limits around the operation `new`.

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "api/id_fields.hpp"
#include "api/id_maker.hpp"
#include "common/magnitudes.hpp"
#include "families/family.hpp"
#include "idmill/collision.hpp"
#include "operations.hpp"

namespace idmill::web {
namespace {

constexpr std::size_t most_ids = 100'000;
constexpr std::size_t most_symbols = 10'000'000;

std::size_t count_repeats(std::string_view lines) {
  std::set<std::string_view> seen;
  std::size_t repeats = 0;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    repeats += seen.insert(line).second ? 0U : 1U;
    lines.remove_prefix(line.size() + 1);
  }
  return repeats;
}

Result<Json> new_nanoids(const api::NewRequest& request, std::size_t count) {
  std::string lines;
  if (const Errc code = api::IdMaker(request).append_lines(lines, count); code != Errc::ok) {
    return Failure{code, describe(code)};
  }
  const double bits = nanoid_space(request.length, request.alphabet.size()).bits;
  return Json{{"lines", lines}, {"bits", app::count_text(bits)}, {"repeats", count_repeats(lines)}};
}

/// For the life of the page, so that ids increase from one request to the next.
api::IdMaker& lasting_maker(const api::NewRequest& request) {
  using Key = std::tuple<Kind, std::optional<Flavor>, std::optional<std::uint64_t>>;
  static std::map<Key, api::IdMaker> makers;
  return makers.try_emplace(Key{request.kind, request.flavor, request.node}, request).first->second;
}

Result<Json> new_ids(const api::NewRequest& request, std::size_t count) {
  api::IdMaker& maker = lasting_maker(request);
  const bool has_forms = detail::family_of(request.kind).form.has_value();
  std::vector<Uuid> ids(has_forms ? count : 0);
  std::string lines;
  if (const Errc code = has_forms ? maker.fill(ids) : maker.append_lines(lines, count);
      code != Errc::ok) {
    return Failure{code, describe(code)};
  }
  for (const Uuid& id : ids) {
    lines.append(api::spell_id(id, request.form, request.prefix)).append("\n");
  }
  const std::string first =
      has_forms ? api::spell_id(ids.front(), api::usual_form(request.kind), request.prefix)
                : lines.substr(0, lines.find('\n'));
  return Json{{"lines", std::move(lines)}, {"first", first}};
}

}  // namespace

Result<Json> answer_generate(Fields& fields) {
  const std::size_t count = whole_number(fields, "count", 1, most_ids);
  const std::size_t length =
      fields.has("length") ? whole_number(fields, "length", 1, max_nanoid_length) : 1;
  if (count * length > most_symbols) {
    fields.fail("count", "the page makes at most " + app::count_text(most_symbols) +
                             " symbols at a time; the command line has no limit");
  }
  const api::NewRequest request = api::read_new(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  Result<Json> made =
      request.kind == Kind::nanoid ? new_nanoids(request, count) : new_ids(request, count);
  if (!made) {
    return made;
  }
  Json json = *std::move(made);
  json["count"] = count;
  return json;
}

}  // namespace idmill::web
