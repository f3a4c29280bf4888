#include "c/boundary.hpp"
#include "idmill/range.hpp"
#include "idmill/ulid.hpp"

namespace idmill::detail::c {
namespace {

idmill_status store_least(Kind kind, int64_t unix_ms, idmill_id* id) noexcept {
  return guarded([&] { store(*least_id_at(Timestamp(Timestamp::duration(unix_ms)), kind), id); });
}

}  // namespace

extern "C" {

IDMILL_API int idmill_uuid_version(const idmill_id* id) {
  if (id == nullptr) {
    return 0;
  }
  const Uuid value = load(id);
  return value.variant() == Variant::rfc && value.version() <= 8 ? value.version() : 0;
}

IDMILL_API idmill_status idmill_uuid_time(const idmill_id* id, int64_t* unix_ms) {
  return guarded([&] {
    const auto time = load(id).timestamp();
    if (!time) {
      return IDMILL_WRONG_VERSION;
    }
    required(unix_ms) = time->time_since_epoch().count();
    return IDMILL_OK;
  });
}

IDMILL_API idmill_status idmill_ulid_time(const idmill_id* id, int64_t* unix_ms) {
  return guarded(
      [&] { required(unix_ms) = to_ulid(load(id)).timestamp().time_since_epoch().count(); });
}

IDMILL_API idmill_status idmill_uuid7_floor(int64_t unix_ms, idmill_id* id) {
  return store_least(Kind::v7, unix_ms, id);
}

IDMILL_API idmill_status idmill_ulid_floor(int64_t unix_ms, idmill_id* id) {
  return store_least(Kind::ulid, unix_ms, id);
}

}  // extern "C"
}  // namespace idmill::detail::c
