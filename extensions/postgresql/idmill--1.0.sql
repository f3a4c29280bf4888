\echo Use "CREATE EXTENSION idmill" to load this file. \quit

-- These two are ordered within one process, so they must not run in parallel workers.
CREATE FUNCTION uuid7() RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_uuid7' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION uuid7() IS 'A new UUIDv7, greater than the last of this connection';

CREATE FUNCTION ulid() RETURNS text
AS 'MODULE_PATHNAME', 'idmill_sql_ulid' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION ulid() IS 'A new ULID, greater than the last of this connection';

CREATE FUNCTION uuid7_at(moment timestamptz) RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_uuid7_at' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid7_at(timestamptz) IS 'A new UUIDv7 with the given time';

CREATE FUNCTION uuid4() RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_uuid4' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid4() IS 'A new random UUID';

CREATE FUNCTION nanoid(length integer DEFAULT 21) RETURNS text
AS 'MODULE_PATHNAME', 'idmill_sql_nanoid' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION nanoid(integer) IS 'A new Nano ID of A-Za-z0-9_-';

CREATE FUNCTION nanoid(length integer, alphabet text) RETURNS text
AS 'MODULE_PATHNAME', 'idmill_sql_nanoid' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION nanoid(integer, text) IS 'A new Nano ID of the given symbols';

CREATE FUNCTION ulid_to_uuid(ulid text) RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_ulid_to_uuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ulid_to_uuid(text) IS 'The 128 bits of a ULID';

CREATE FUNCTION uuid_to_ulid(id uuid) RETURNS text
AS 'MODULE_PATHNAME', 'idmill_sql_uuid_to_ulid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid_to_ulid(uuid) IS 'The same 128 bits as a ULID';

CREATE FUNCTION uuid7_time(id uuid) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'idmill_sql_uuid7_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid7_time(uuid) IS 'When a UUIDv7 was made; NULL for any other UUID';

CREATE FUNCTION ulid_time(id uuid) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'idmill_sql_ulid_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ulid_time(uuid) IS 'When a ULID was made';

-- A quoted literal chooses this overload, whether it spells a ULID or a UUID.
CREATE FUNCTION ulid_time(id text) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'idmill_sql_ulid_text_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ulid_time(text) IS 'When a ULID was made';

CREATE FUNCTION uuid7_floor(moment timestamptz) RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_uuid7_floor' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION uuid7_floor(timestamptz) IS 'The least UUIDv7 of that millisecond';

CREATE FUNCTION ulid_floor(moment timestamptz) RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_ulid_floor' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ulid_floor(timestamptz) IS 'The least ULID of that millisecond';

CREATE FUNCTION id_mask(id uuid, key text, context text DEFAULT '') RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_mask' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_mask(uuid, text, text) IS 'A UUIDv7, masked as a UUIDv4';

CREATE FUNCTION id_mask(id bigint, key text, context text DEFAULT '') RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_mask_integer' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_mask(bigint, text, text) IS 'An integer, masked as a UUIDv4';

-- Without this overload a quoted literal would be ambiguous.
CREATE FUNCTION id_mask(id text, key text, context text DEFAULT '') RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_mask_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_mask(text, text, text) IS 'A UUIDv7, masked as a UUIDv4';

CREATE FUNCTION id_unmask(masked uuid, key text, context text DEFAULT '') RETURNS uuid
AS 'MODULE_PATHNAME', 'idmill_sql_unmask' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_unmask(uuid, text, text) IS 'The UUIDv7 behind a masked id';

CREATE FUNCTION id_unmask_integer(masked uuid, key text, context text DEFAULT '') RETURNS bigint
AS 'MODULE_PATHNAME', 'idmill_sql_unmask_integer' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION id_unmask_integer(uuid, text, text) IS 'The integer behind a masked id';
