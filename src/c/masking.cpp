#include "c/boundary.hpp"
#include "idmill/mask.hpp"

struct idmill_masker {
  idmill::Masker map;
};

namespace idmill::detail::c {

extern "C" {

IDMILL_API idmill_status idmill_masker_new(const char* key, size_t key_size, const char* context,
                                           size_t context_size, idmill_masker** masker,
                                           idmill_error* error) {
  return guarded(
      [&] {
        idmill_masker*& result = required(masker);
        result = new idmill_masker{
            Masker(*MaskKey::from_hex(text_of(key, key_size)), text_of(context, context_size))};
      },
      error);
}

IDMILL_API void idmill_masker_free(idmill_masker* masker) { delete masker; }

IDMILL_API idmill_status idmill_mask(idmill_masker* masker, const idmill_id* id, idmill_id* masked,
                                     idmill_error* error) {
  return guarded([&] { return store_or_fail(required(masker).map.mask(load(id)), masked, error); },
                 error);
}

IDMILL_API idmill_status idmill_unmask(idmill_masker* masker, const idmill_id* masked,
                                       idmill_id* id, idmill_error* error) {
  return guarded(
      [&] { return store_or_fail(required(masker).map.unmask(load(masked)), id, error); }, error);
}

IDMILL_API idmill_status idmill_mask_integer(idmill_masker* masker, int64_t number,
                                             idmill_id* masked, idmill_error* error) {
  return guarded(
      [&] { return store_or_fail(required(masker).map.mask_integer(number), masked, error); },
      error);
}

IDMILL_API idmill_status idmill_unmask_integer(idmill_masker* masker, const idmill_id* masked,
                                               int64_t* number, idmill_error* error) {
  return guarded(
      [&] {
        const Result<std::int64_t> result = required(masker).map.unmask_integer(load(masked));
        if (!result) {
          return status_of(result.error(), error);
        }
        required(number) = *result;
        return IDMILL_OK;
      },
      error);
}

}  // extern "C"
}  // namespace idmill::detail::c
