/* The functions of idmill--1.0.sql. All are strict, so no argument is NULL. */

#include "calls.h"
/* After postgres.h. */
#include <utils/timestamp.h>
#include <utils/uuid.h>

PG_MODULE_MAGIC;

#define SQL_FUNCTION(name)                \
  PG_FUNCTION_INFO_V1(idmill_sql_##name); \
  Datum idmill_sql_##name(PG_FUNCTION_ARGS)

enum { longest_nanoid = 4096, widest_symbol = 4 };

StaticAssertDecl(sizeof(idmill_id) == sizeof(pg_uuid_t), "an id is passed as a uuid");

static const idmill_id* id_argument(FunctionCallInfo fcinfo) {
  return (const idmill_id*)PG_GETARG_POINTER(0);
}

static idmill_id* new_result(void) { return palloc(sizeof(idmill_id)); }

static Datum generated(idmill_status (*generate)(idmill_id*)) {
  idmill_id* id = new_result();
  check(generate(id), NULL);
  return PointerGetDatum(id);
}

static Datum made_from_time(FunctionCallInfo fcinfo, idmill_status (*make)(int64_t, idmill_id*)) {
  idmill_id* id = new_result();
  check(make(unix_ms_from_timestamp(PG_GETARG_TIMESTAMPTZ(0)), id), NULL);
  return PointerGetDatum(id);
}

static Datum ulid_text_of(const idmill_id* id) {
  text* result = palloc(VARHDRSZ + IDMILL_ULID_TEXT_SIZE);
  check(idmill_format_ulid(id, VARDATA(result), IDMILL_ULID_TEXT_SIZE), NULL);
  SET_VARSIZE(result, VARHDRSZ + IDMILL_ULID_TEXT_SIZE - 1);
  return PointerGetDatum(result);
}

/* A v7 keeps its time where a ULID does. */
static Datum time_of(const idmill_id* id) {
  int64_t unix_ms = 0;
  check(idmill_ulid_time(id, &unix_ms), NULL);
  return timestamp_from_unix_ms(unix_ms);
}

static Datum mapped(FunctionCallInfo fcinfo, const idmill_id* id,
                    idmill_status (*map)(idmill_masker*, const idmill_id*, idmill_id*,
                                         idmill_error*)) {
  idmill_id* result = new_result();
  idmill_error error;
  check(map(masker_argument(fcinfo), id, result, &error), &error);
  return PointerGetDatum(result);
}

SQL_FUNCTION(uuid7) { return generated(idmill_uuid7); }

SQL_FUNCTION(uuid4) { return generated(idmill_uuid4); }

SQL_FUNCTION(uuid7_at) { return made_from_time(fcinfo, idmill_uuid7_at); }

SQL_FUNCTION(uuid7_floor) { return made_from_time(fcinfo, idmill_uuid7_floor); }

SQL_FUNCTION(ulid_floor) { return made_from_time(fcinfo, idmill_ulid_floor); }

SQL_FUNCTION(ulid) {
  idmill_id id;
  check(idmill_ulid(&id), NULL);
  return ulid_text_of(&id);
}

SQL_FUNCTION(nanoid) {
  const int32 length = PG_GETARG_INT32(0);
  if (length < 1 || length > longest_nanoid) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a Nano ID's length is 1 to %d, not %d", longest_nanoid, length));
  }
  const idmill_alphabet* alphabet = PG_NARGS() > 1 ? alphabet_argument(fcinfo) : NULL;
  char symbols[longest_nanoid * widest_symbol + 1];
  check(idmill_nanoid((size_t)length, alphabet, symbols, sizeof symbols), NULL);
  return text_from_utf8(symbols);
}

SQL_FUNCTION(ulid_to_uuid) {
  idmill_id* id = new_result();
  *id = ulid_from_text(utf8_argument(fcinfo, 0));
  return PointerGetDatum(id);
}

SQL_FUNCTION(uuid_to_ulid) { return ulid_text_of(id_argument(fcinfo)); }

SQL_FUNCTION(uuid7_time) {
  if (idmill_uuid_version(id_argument(fcinfo)) != 7) {
    PG_RETURN_NULL();
  }
  return time_of(id_argument(fcinfo));
}

SQL_FUNCTION(ulid_time) { return time_of(id_argument(fcinfo)); }

SQL_FUNCTION(ulid_text_time) {
  const Utf8 given = utf8_argument(fcinfo, 0);
  const bool is_uuid = given.size == IDMILL_UUID_TEXT_SIZE - 1;
  const idmill_id id = is_uuid ? uuid_from_text(given) : ulid_from_text(given);
  return time_of(&id);
}

SQL_FUNCTION(mask) { return mapped(fcinfo, id_argument(fcinfo), idmill_mask); }

SQL_FUNCTION(mask_text) {
  const idmill_id id = uuid_from_text(utf8_argument(fcinfo, 0));
  return mapped(fcinfo, &id, idmill_mask);
}

SQL_FUNCTION(unmask) { return mapped(fcinfo, id_argument(fcinfo), idmill_unmask); }

SQL_FUNCTION(mask_integer) {
  idmill_id* masked = new_result();
  idmill_error error;
  check(idmill_mask_integer(masker_argument(fcinfo), PG_GETARG_INT64(0), masked, &error), &error);
  return PointerGetDatum(masked);
}

SQL_FUNCTION(unmask_integer) {
  int64_t number = 0;
  idmill_error error;
  check(idmill_unmask_integer(masker_argument(fcinfo), id_argument(fcinfo), &number, &error),
        &error);
  PG_RETURN_INT64(number);
}
