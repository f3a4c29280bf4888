#include "api/sort.hpp"

#include <algorithm>
#include <cstddef>

#include "api/id_fields.hpp"
#include "text/trim.hpp"

namespace idmill::api {
namespace {

Failure refused_by_mariadb(const Uuid& id) {
  return {Errc::invalid_argument,
          "MariaDB's UUID type refuses this value as text, and changes it to " +
              mariadb_read_back(id).to_string() + " as binary; use BINARY(16)"};
}

}  // namespace

SortRequest read_sort(Fields& fields) {
  return {fields.choice<Order>("order").value_or(Order::bytes), read_decoding(fields)};
}

std::optional<Failure> IdSorter::add(std::string_view text) {
  const Result<Decoded> decoded = decode(text, request_.decoding);
  if (!decoded) {
    return decoded.error();
  }
  if (request_.order == Order::mariadb && mariadb_fate(decoded->id) == MariadbFate::refused) {
    return refused_by_mariadb(decoded->id);
  }
  const auto spelling = spellings_.insert({decoded->form, std::string(decoded->prefix)}).first;
  entries_.push_back(
      {detail::words_of(sort_key(decoded->id, request_.order)), decoded->id, &*spelling});
  return std::nullopt;
}

void IdSorter::for_each_in_order(const std::function<void(std::string_view)>& take) {
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.key != b.key ? a.key < b.key : *a.spelling < *b.spelling;
  });
  for (const Entry& entry : entries_) {
    take(spell_id(entry.id, entry.spelling->form, entry.spelling->prefix));
  }
}

Json sorted_json(IdSorter& sorter) {
  std::vector<std::string> ids;
  sorter.for_each_in_order([&](std::string_view id) { ids.emplace_back(id); });
  return ids_json(ids);
}

Result<Json> answer_sort(Fields& fields) {
  const std::vector<std::string>& input = fields.list("input");
  IdSorter sorter(read_sort(fields));
  if (!fields.finish()) {
    return fields.failure();
  }
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (auto failure = sorter.add(detail::trim_id(input[i]))) {
      failure->reason = "input[" + std::to_string(i) + "]: " + failure->reason;
      return *failure;
    }
  }
  return sorted_json(sorter);
}

}  // namespace idmill::api
