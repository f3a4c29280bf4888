#pragma once

/* Between PostgreSQL's values and errors and those of idmill.h.
 *
 * The extension is C on purpose. idmill.h lets no exception out, and an ereport() from here has no
 * destructor to jump over. */

#include <postgres.h>
/* PostgreSQL's other headers need that one first. */
#include <datatype/timestamp.h>
#include <fmgr.h>
#if PG_VERSION_NUM >= 160000
#include <varatt.h>
#endif

#include "idmill/idmill.h"

typedef struct Utf8 {
  const char* data;
  size_t size;
} Utf8;

/** Raises the SQL error for a failed call. `error` may be null. */
void check(idmill_status status, const idmill_error* error);

/** A text argument, converted if the database has another encoding. */
Utf8 utf8_argument(FunctionCallInfo fcinfo, int index);
Datum text_from_utf8(const char* text);

idmill_id uuid_from_text(Utf8 text);
idmill_id ulid_from_text(Utf8 text);

/** Floors. A time that no id can hold, infinite ones included, stays out of range. */
int64_t unix_ms_from_timestamp(TimestampTz time);
Datum timestamp_from_unix_ms(int64_t unix_ms);

/** From the call's second argument, and kept until that changes or the statement ends. */
const idmill_alphabet* alphabet_argument(FunctionCallInfo fcinfo);

/** From the call's second and third arguments, and kept likewise. */
idmill_masker* masker_argument(FunctionCallInfo fcinfo);
