#include "calls.h"

#include <mb/pg_wchar.h>
#include <utils/builtins.h>
#include <utils/timestamp.h>

static const int64_t postgres_epoch_unix_ms =
    (int64_t)(POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY * 1000;

static const char* from_utf8(const char* text) {
  return pg_any_to_server(text, (int)strlen(text), PG_UTF8);
}

static int sqlstate_of(idmill_status status) {
  switch (status) {
    case IDMILL_TIME_OUT_OF_RANGE:
      return ERRCODE_DATETIME_FIELD_OVERFLOW;
    case IDMILL_OUT_OF_MEMORY:
      return ERRCODE_OUT_OF_MEMORY;
    case IDMILL_OVERFLOW:
    case IDMILL_ENTROPY_FAILURE:
    case IDMILL_CRYPTO_FAILURE:
    case IDMILL_INTERNAL_ERROR:
      return ERRCODE_SYSTEM_ERROR;
    default:
      return ERRCODE_INVALID_PARAMETER_VALUE;
  }
}

void check(idmill_status status, const idmill_error* error) {
  if (status == IDMILL_OK) {
    return;
  }
  const char* message = error ? from_utf8(error->message) : idmill_status_text(status);
  if (status == IDMILL_TIME_OUT_OF_RANGE) {
    message = "time out of range: an id holds 1970-01-01 to 10889-08-02, UTC";
  }
  ereport(ERROR, errcode(sqlstate_of(status)), errmsg("%s", message));
}

static Utf8 utf8_of(const text* value) {
  const char* data = VARDATA_ANY(value);
  const size_t size = VARSIZE_ANY_EXHDR(value);
  const char* converted = pg_server_to_any(data, (int)size, PG_UTF8);
  return (Utf8){converted, converted == data ? size : strlen(converted)};
}

Utf8 utf8_argument(FunctionCallInfo fcinfo, int index) { return utf8_of(PG_GETARG_TEXT_PP(index)); }

Datum text_from_utf8(const char* text) { return CStringGetTextDatum(from_utf8(text)); }

static void refuse_text(const char* kind, const idmill_error* error) {
  const char* reason = from_utf8(error->message);
  ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
          errmsg("invalid %s: %s", kind, reason));
}

idmill_id uuid_from_text(Utf8 text) {
  idmill_id id;
  idmill_error error;
  if (idmill_parse_uuid(text.data, text.size, &id, &error) != IDMILL_OK) {
    refuse_text("UUID", &error);
  }
  return id;
}

idmill_id ulid_from_text(Utf8 text) {
  idmill_id id;
  idmill_error error;
  if (idmill_parse_ulid(text.data, text.size, &id, &error) != IDMILL_OK) {
    refuse_text("ULID", &error);
  }
  return id;
}

int64_t unix_ms_from_timestamp(TimestampTz time) {
  return time / 1000 - (time % 1000 < 0 ? 1 : 0) + postgres_epoch_unix_ms;
}

Datum timestamp_from_unix_ms(int64_t unix_ms) {
  return TimestampTzGetDatum((unix_ms - postgres_epoch_unix_ms) * 1000);
}

/* What one place in a statement keeps between rows. The memory is PostgreSQL's, and the callback
 * frees the library's objects with it, after an error too. */
typedef struct Cache {
  MemoryContextCallback on_reset;
  /* Copies of the arguments that the object was made from. */
  text* sources[2];
  idmill_alphabet* alphabet;
  idmill_masker* masker;
} Cache;

static void clear_cache(void* pointer) {
  Cache* cache = pointer;
  idmill_alphabet_free(cache->alphabet);
  idmill_masker_free(cache->masker);
  cache->alphabet = NULL;
  cache->masker = NULL;
}

static bool same_text(const text* a, const text* b) {
  return VARSIZE_ANY_EXHDR(a) == VARSIZE_ANY_EXHDR(b) &&
         memcmp(VARDATA_ANY(a), VARDATA_ANY(b), VARSIZE_ANY_EXHDR(a)) == 0;
}

static void remember_source(FunctionCallInfo fcinfo, Cache* cache, int index) {
  const text* given = PG_GETARG_TEXT_PP(index + 1);
  text* kept = cache->sources[index];
  if (kept && same_text(kept, given)) {
    return;
  }
  clear_cache(cache);
  MemoryContext for_row = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
  cache->sources[index] = PG_GETARG_TEXT_P_COPY(index + 1);
  MemoryContextSwitchTo(for_row);
  if (kept) {
    pfree(kept);
  }
}

/* The call's cache, emptied if any argument after the first has changed. */
static Cache* cache_for(FunctionCallInfo fcinfo) {
  FmgrInfo* function = fcinfo->flinfo;
  if (function->fn_extra == NULL) {
    Cache* cache = MemoryContextAllocZero(function->fn_mcxt, sizeof(Cache));
    cache->on_reset = (MemoryContextCallback){.func = clear_cache, .arg = cache};
    MemoryContextRegisterResetCallback(function->fn_mcxt, &cache->on_reset);
    function->fn_extra = cache;
  }
  for (int index = 0; index < PG_NARGS() - 1; ++index) {
    remember_source(fcinfo, function->fn_extra, index);
  }
  return function->fn_extra;
}

const idmill_alphabet* alphabet_argument(FunctionCallInfo fcinfo) {
  Cache* cache = cache_for(fcinfo);
  if (cache->alphabet == NULL) {
    const Utf8 symbols = utf8_of(cache->sources[0]);
    idmill_error error;
    check(idmill_alphabet_new(symbols.data, symbols.size, &cache->alphabet, &error), &error);
  }
  return cache->alphabet;
}

idmill_masker* masker_argument(FunctionCallInfo fcinfo) {
  Cache* cache = cache_for(fcinfo);
  if (cache->masker == NULL) {
    const Utf8 key = utf8_of(cache->sources[0]);
    const Utf8 context = utf8_of(cache->sources[1]);
    idmill_error error;
    check(idmill_masker_new(key.data, key.size, context.data, context.size, &cache->masker, &error),
          &error);
  }
  return cache->masker;
}
