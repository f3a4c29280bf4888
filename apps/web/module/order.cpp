// A simulated day of ids, and the place that each takes in an index.

#include "idmill/order.hpp"

#include <array>
#include <map>

#include "id_maker.hpp"
#include "idmill/storage.hpp"
#include "operations.hpp"
#include "platform/platform.hpp"

namespace idmill::web {
namespace {

constexpr std::size_t minutes_in_a_day = 1440;

Json day_of_nanoids() {
  NanoidGenerator generator;
  Json ids = Json::array();
  while (ids.size() < minutes_in_a_day) {
    ids.push_back(generator.next());
  }
  return {{"ids", ids}};
}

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

Json answer_day(const Json& request) {
  const Kind kind = named_in<Kind>(request, "kind").value_or(Kind::unknown);
  if (kind == Kind::nanoid) {
    return day_of_nanoids();
  }
  // Ids made at even steps would draw a lattice that no real table has.
  std::array<std::uint8_t, minutes_in_a_day> parts_of_minute{};
  if (!detail::system_entropy(parts_of_minute)) {
    return refusal(describe(Errc::entropy_failure));
  }
  PreciseTime minute = std::chrono::floor<std::chrono::days>(detail::system_time());
  PreciseTime now;
  IdMaker maker([&] { return now; });
  Json ids = Json::array();
  for (const std::uint8_t part : parts_of_minute) {
    now = minute + PreciseTime::duration(std::chrono::minutes(1)) * part / 256;
    minute += std::chrono::minutes(1);
    const Result<std::vector<Uuid>> made = maker.make(kind, 1);
    if (!made) {
      return refusal(made.error().reason);
    }
    ids.push_back(encode(made->front(), usual_form(kind)));
  }
  return {{"ids", ids}};
}

Json answer_index(const Json& request) {
  const Storage storage = named_in<Storage>(request, "storage").value_or(Storage{});
  const Order order = order_of(storage);
  std::map<std::string, std::size_t> index;
  std::size_t rows = 0;
  std::size_t appended = 0;
  for (const Json& id : request.at("ids")) {
    const std::size_t row = rows++;
    if (!is_refused(text_in(id), order)) {
      const auto entry = index.emplace(index_key(text_in(id), order), row).first;
      appended += std::next(entry) == index.end() ? 1U : 0U;
    }
  }
  Json sorted = Json::array();
  for (const auto& [key, row] : index) {
    sorted.push_back(row);
  }
  return {{"rows", sorted},
          {"appended", appended},
          {"refused", rows - index.size()},
          {"in_order", appended == rows}};
}

}  // namespace idmill::web
