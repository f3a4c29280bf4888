#include "cli/support/id_output.hpp"

#include <algorithm>
#include <vector>

#include "common/output.hpp"
#include "idmill/chars.hpp"
#include "idmill/type_id.hpp"

namespace idmill::app {
namespace {

template <class Id>
void write_canonical(std::span<const Id> ids) {
  constexpr std::size_t stride = Id::text_size + 1;
  while (!ids.empty()) {
    const std::span<char> room = reserve_output(stride);
    const std::size_t count = std::min(ids.size(), room.size() / stride);
    std::ranges::fill(room.first(count * stride), '\n');
    format_many(ids.first(count), room, stride);
    commit_output(count * stride);
    ids = ids.subspan(count);
  }
}

}  // namespace

std::string spell_id(const Uuid& id, Form form, std::string_view prefix) {
  return form == Form::type_id ? TypeId::make(prefix, id)->to_string() : encode(id, form);
}

void write_ids(std::span<const Uuid> ids, Form form, std::string_view prefix) {
  if (form == Form::uuid) {
    write_canonical(ids);
  } else if (form == Form::ulid) {
    static std::vector<Ulid> ulids;
    ulids.resize(ids.size());
    std::ranges::transform(ids, ulids.begin(), [](const Uuid& id) { return to_ulid(id); });
    write_canonical<Ulid>(ulids);
  } else {
    for (const Uuid& id : ids) {
      write_line(spell_id(id, form, prefix));
    }
  }
}

}  // namespace idmill::app
