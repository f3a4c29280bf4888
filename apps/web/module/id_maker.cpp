#include "id_maker.hpp"

#include <algorithm>

#include "idmill/layout.hpp"

namespace idmill::web {

IdMaker::IdMaker(const Clock& clock)
    : v1_({.clock = clock}), v7_({.clock = clock}), ulid_({.clock = clock}) {}

Result<std::vector<Uuid>> IdMaker::make(Kind kind, std::size_t count) {
  std::vector<Uuid> ids(count);
  if (const Errc code = fill(kind, ids); code != Errc::ok) {
    return Failure{code, describe(code)};
  }
  if (kind == Kind::sqlserver) {
    std::ranges::transform(ids, ids.begin(),
                           [](const Uuid& v7) { return *apply_layout(v7, Layout::sqlserver); });
  }
  return ids;
}

Errc IdMaker::fill(Kind kind, std::vector<Uuid>& ids) {
  switch (kind) {
    case Kind::v1:
      return v1_.try_fill(ids);
    case Kind::v4:
      return v4_.try_fill(ids);
    case Kind::v7:
    case Kind::type_id:
    case Kind::sqlserver:
      return v7_.try_fill(ids);
    case Kind::ulid: {
      std::vector<Ulid> ulids(ids.size());
      const Errc code = ulid_.try_fill(ulids);
      std::ranges::transform(ulids, ids.begin(), [](const Ulid& id) { return to_uuid(id); });
      return code;
    }
    default:
      return Errc::invalid_argument;
  }
}

Form usual_form(Kind kind) {
  switch (kind) {
    case Kind::ulid:
      return Form::ulid;
    case Kind::type_id:
      return Form::type_id;
    default:
      return Form::uuid;
  }
}

}  // namespace idmill::web
