// A simulated day of ids, and the place that each takes in an index.

#include "idmill/order.hpp"

#include <array>
#include <map>

#include "api/id_maker.hpp"
#include "idmill/storage.hpp"
#include "operations.hpp"
#include "platform/platform.hpp"
#include "scattering.hpp"

namespace idmill::web {
namespace {

constexpr std::size_t minutes_in_a_day = 1440;

/// Text whose plain order is the id's place in the index. A Nano ID is compared as it is.
std::string index_key(std::string_view text, Order order) {
  const Result<Decoded> decoded = decode(text);
  return decoded ? encode(Uuid(sort_key(decoded->id, order)), Form::hex) : std::string(text);
}

bool is_refused(std::string_view text, Order order) {
  const Result<Decoded> decoded = decode(text);
  return order == Order::mariadb && decoded && mariadb_fate(decoded->id) == MariadbFate::refused;
}

}  // namespace

Result<Json> answer_day(Fields& fields) {
  const Kind kind = named_in<Kind>(fields, "kind").value_or(Kind::v7);
  // Ids made at even steps would draw a lattice that no real table has.
  std::array<std::uint8_t, minutes_in_a_day> parts_of_minute{};
  if (!detail::system_entropy(parts_of_minute)) {
    return Failure{Errc::entropy_failure, describe(Errc::entropy_failure)};
  }
  PreciseTime minute = std::chrono::floor<std::chrono::days>(detail::system_time());
  PreciseTime now;
  api::IdMaker maker({.kind = kind, .form = api::usual_form(kind)}, [&] { return now; });
  Json ids = Json::array();
  for (const std::uint8_t part : parts_of_minute) {
    now = minute + PreciseTime::duration(std::chrono::minutes(1)) * part / 256;
    minute += std::chrono::minutes(1);
    std::string line;
    if (const Errc code = maker.append_lines(line, 1); code != Errc::ok) {
      return Failure{code, describe(code)};
    }
    line.pop_back();
    ids.push_back(line);
  }
  return Json{{"ids", ids}};
}

Result<Json> answer_index(Fields& fields) {
  const Storage storage = named_in<Storage>(fields, "storage").value_or(Storage{});
  const Order order = order_of(storage);
  std::map<std::string, std::size_t> index;
  std::size_t rows = 0;
  std::size_t appended = 0;
  for (const std::string& id : fields.list("ids")) {
    const std::size_t row = rows++;
    if (!is_refused(id, order)) {
      const auto entry = index.emplace(index_key(id, order), row).first;
      appended += std::next(entry) == index.end() ? 1U : 0U;
    }
  }
  Json sorted = Json::array();
  for (const auto& [key, row] : index) {
    sorted.push_back(row);
  }
  const Scattering scattering =
      explain_scattering(named_in<Kind>(fields, "kind").value_or(Kind::v7), storage);
  return Json{
      {"rows", sorted},       {"cause", scattering.cause},      {"fixes", scattering.fixes},
      {"appended", appended}, {"refused", rows - index.size()}, {"in_order", appended == rows}};
}

}  // namespace idmill::web
