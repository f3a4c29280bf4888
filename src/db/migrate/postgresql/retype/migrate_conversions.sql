-- Columns that keep their values and change their type. {value} is an expression, and each
-- conversion gives NULL for a value that it cannot convert.

-- name: to_bigint
{value}::bigint

-- name: from_bigint
CASE WHEN {value} BETWEEN -1 - {largest} AND {largest} THEN {value} END

-- name: base32
'0123456789ABCDEFGHJKMNPQRSTVWXYZ'

-- name: text_of_value
(rtrim({value}::text) COLLATE "C")

-- name: is_ulid
{text_of_value} ~* '^[0-7][0-9A-HJKMNP-TV-Z]+$' AND length({text_of_value}) = 26

-- name: to_uuid
CASE
  WHEN translate({text_of_value}, '123456789abcdefABCDEF', '000000000000000000000')
      IN ('00000000-0000-0000-0000-000000000000', '00000000000000000000000000000000')
    THEN {text_of_value}::uuid
  WHEN {is_ulid} THEN (
    SELECT (lpad(to_hex(substr(bits, 3, 64)::bit(64)::bigint), 16, '0')
      || lpad(to_hex(substr(bits, 67)::bit(64)::bigint), 16, '0'))::uuid
    FROM (SELECT string_agg((strpos({base32}, upper(substr({text_of_value}, place, 1))) - 1)::bit(5)::text,
            '' ORDER BY place) FROM generate_series(1, 26) place) ulid (bits))
END

-- name: from_uuid_as_uuid
{value}::text

-- name: from_uuid_as_hex
replace({value}::text, '-', '')

-- name: from_uuid_as_ulid
(SELECT string_agg(substr({base32},
    substring(B'00' || ('x' || {from_uuid_as_hex})::bit(128) FROM 5 * place + 1 FOR 5)::bit(5)::integer + 1, 1),
    '' ORDER BY place) FROM generate_series(0, 25) place)

-- name: spelling
SELECT CASE WHEN {is_ulid} THEN 'ulid' WHEN length({text_of_value}) = 32 THEN 'hex' ELSE 'uuid' END
FROM {child} c WHERE {value} IS NOT NULL LIMIT 1

-- name: as_parent_spells
coalesce((SELECT p.{key_twin}::text FROM {parent} p WHERE p.{key} = {value}), {backward})

-- name: new_ids_pass
SELECT bool_and({condition} IS NOT FALSE)
FROM (SELECT {values} FROM (SELECT {ids} FROM generate_series(1, 200) OFFSET 0) c) spelled

-- name: convert_body
-- A column that was added after the twin is one place further than an INSERT by position expects.
#variable_conflict use_variable
BEGIN
  IF TG_OP = 'INSERT' AND NEW.{twin} IS NOT NULL THEN
    IF NEW.{twin} IS DISTINCT FROM ({forward}) AND EXISTS (
        SELECT FROM pg_attribute twin JOIN pg_attribute later USING (attrelid)
        WHERE twin.attrelid = TG_RELID AND twin.attname = {twin_literal} AND later.attnum > twin.attnum
          AND NOT later.attisdropped AND NOT starts_with(later.attname, 'idmill_')) THEN
      RAISE EXCEPTION '% stands before the newest columns of its table', {twin_name}
        USING ERRCODE = 'feature_not_supported', HINT = 'Give the INSERT or COPY a column list.';
    END IF;
  END IF;
  NEW.{twin} := {forward};
  RETURN NEW;
END

-- name: could_be_default
-- It asks the catalog, because the default may be set or changed after `switch`.
EXISTS (
      SELECT FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
      WHERE adrelid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_ancestors(TG_RELID)) || TG_RELID)
        AND attname = {old_literal} AND NEW.{old}::text =
          coalesce(substring(pg_get_expr(adbin, adrelid) FROM '^''?([-0-9a-f]+)(?:''::[a-z]+)?$'), NEW.{old}::text))

-- name: convert_back_body
-- A value that has not changed keeps its old spelling. The twin has the column's old position, so
-- it gets the value of an INSERT that goes by position, and otherwise is {absent}. A NULL by position
-- leaves the column its default. An ORM that maps the twin sends a NULL too, so that fails only
-- beside a value that the default could have given.
#variable_conflict use_variable
BEGIN
  IF ({twin_forward}) IS DISTINCT FROM NEW.{old} OR NEW.{old} IS NULL THEN
    IF TG_OP = 'INSERT' AND NEW.{twin} IS DISTINCT FROM {absent} THEN
      IF NEW.{twin} IS NOT NULL OR {could_be_default} THEN
        RAISE EXCEPTION '% has moved to the end of its table', {name}
          USING ERRCODE = 'feature_not_supported', HINT = 'Give the INSERT or COPY a column list.';
      END IF;
    END IF;
    NEW.{twin} := {backward};
  END IF;
  RETURN NEW;
END

-- name: convert_trigger
-- Naming the columns stops anyone from dropping one. It fires for a logical subscriber's writes too.
CREATE TRIGGER {convert_trigger} BEFORE INSERT OR UPDATE ON {child} FOR EACH ROW
WHEN ({has_either})
EXECUTE FUNCTION {convert}();
ALTER TABLE {child} ENABLE ALWAYS TRIGGER {convert_trigger}

-- name: unconvertible
SELECT format('%s holds what is neither a UUID nor a ULID in %s, such as %s', {name}, {rows_counted}, samples), true
FROM (SELECT count(*), quote_literal(left(min({text_of_value}), 60))
        || coalesce(' and ' || quote_literal(left(nullif(max({text_of_value}), min({text_of_value})), 60)), '')
      FROM {child} c WHERE {value} IS NOT NULL AND {to_uuid} IS NULL) counted (n, samples)
WHERE n > 0

-- name: collisions
-- {others} are the other columns of a unique index.
SELECT format('%s has values that would collide as one UUID: %s, such as %s', {name}, count(*), min(pair)), true
FROM (SELECT format('%L and %L', min({text_of_value}), max({text_of_value})) AS pair
      FROM {child} c WHERE {to_uuid} IS NOT NULL
      GROUP BY {to_uuid}{others} HAVING min({text_of_value}) <> max({text_of_value})) found
HAVING count(*) > 0

-- name: conversion_proof
SELECT CASE WHEN wrong = 0 THEN format('%s: %s, each with the value of %s.', {twin_name}, {rows_counted}, {key_name})
    ELSE format('%s differs from %s in %s: run `backfill`', {twin_name}, {key_name}, {rows_counted}) END,
  wrong > 0
FROM (SELECT count(*) FILTER (WHERE c.{twin} IS DISTINCT FROM {forward}), count(*) FROM {child} c) counted (wrong, total),
  LATERAL (SELECT coalesce(nullif(wrong, 0), total)) shown (n)

-- name: fit_proof
SELECT format('%s does not fit %s in %s, such as %s', {name}, {type_name}, {rows_counted}, sample), true
FROM (SELECT count(*), max(c.{old}::text) FROM {child} c
      WHERE ({twin_forward}) IS DISTINCT FROM c.{old}) counted (n, sample)
WHERE n > 0

-- name: sequence_fit_proof
SELECT format('the sequence of %s has reached %s, which does not fit %s', {name}, last_value, {type_name}), true
FROM {sequence} WHERE last_value NOT BETWEEN -1 - {largest} AND {largest}

-- name: sequence_type
-- $1 is a sequence.
SELECT seqtypid::regtype, seqmax, seqincrement > 0 FROM pg_sequence WHERE seqrelid = $1::regclass

-- name: identity_move
-- An identity cannot change columns, so it is made anew. Each row says whether its statement comes
-- before the columns change places. A bound that was the type's own widens or narrows with the type.
SELECT early, sql
FROM pg_attribute a
JOIN pg_sequence s ON s.seqrelid = pg_get_serial_sequence($1::text, a.attname)::regclass
JOIN pg_class c ON c.oid = s.seqrelid,
LATERAL (SELECT (2::numeric ^ (8 * a.attlen - 1) - 1)::bigint) AS type (largest),
LATERAL (
  VALUES
    (1, true, format('ALTER SEQUENCE %s CACHE %s', c.oid::regclass, seqcache)),
    (2, true, format('SELECT set_config(''idmill.last_value_%2$s'', last_value::text, true), '
      'set_config(''idmill.is_called_%2$s'', is_called::text, true) FROM %1$s', c.oid::regclass, c.oid)),
    (3, true, format('ALTER TABLE %s ALTER %I DROP IDENTITY', attrelid::regclass, attname)),
    (4, false, format('ALTER TABLE %s ALTER %I ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s START %s '
      'INCREMENT %s CACHE %s%s%s%s)', attrelid::regclass, attname,
      CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, c.oid::regclass, seqstart,
      seqincrement, seqcache, ' MINVALUE ' || nullif(seqmin, -1 - largest),
      ' MAXVALUE ' || nullif(seqmax, largest), CASE WHEN seqcycle THEN ' CYCLE' END)),
    (5, false, format('SELECT setval(%1$L, current_setting(''idmill.last_value_%2$s'')::bigint, '
      'current_setting(''idmill.is_called_%2$s'')::boolean)', c.oid::regclass, c.oid)),
    (6, false, format('COMMENT ON SEQUENCE %s IS %L', c.oid::regclass, obj_description(c.oid, 'pg_class'))),
    (6, false, CASE c.relpersistence WHEN 'u' THEN 'ALTER SEQUENCE ' || c.oid::regclass || ' SET UNLOGGED'
      ELSE 'ALTER SEQUENCE ' || c.oid::regclass || ' SET LOGGED' END),
    (7, false, format('REVOKE ALL ON SEQUENCE %s FROM %s', c.oid::regclass, $3::text))
  UNION ALL
  SELECT 8, false, format('GRANT %s ON SEQUENCE %s', g.privilege_type, c.oid::regclass) || {to_grantee}
  FROM aclexplode(c.relacl) g
) AS steps (place, early, sql)
WHERE a.attrelid = $1::text::regclass AND a.attname = $2
ORDER BY place
