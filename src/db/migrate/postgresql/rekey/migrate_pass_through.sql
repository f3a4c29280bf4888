-- What --keep-names publishes of the tables, views and types that do not change. Unless a query
-- says otherwise, $1 is a schema of the user's, and $2 the schema that is published for it.

-- name: pass_mark
({view_mark} || ' It passes through.')

-- name: passes_through
(c.relkind = 'v' AND starts_with({view_comment}, {pass_mark}))

-- name: type_seal
string_to_array(obj_description(t.oid, 'pg_type'), E'\n')

-- name: in_source_schema
(SELECT oid FROM pg_namespace WHERE nspname = $1)

-- name: in_next_schema
(SELECT oid FROM pg_namespace WHERE nspname = $2)

-- name: name_is_free
-- No object has the name in $2, other than one that passes through or is among {views}.
NOT EXISTS (
  SELECT FROM pg_class c WHERE c.relnamespace = {in_next_schema} AND c.relname = source.name
    AND NOT {passes_through} AND c.oid NOT IN (SELECT c.oid FROM {listed_views}))
AND NOT EXISTS (
  SELECT FROM pg_type t WHERE t.typnamespace = {in_next_schema} AND t.typname = source.name
    AND t.typrelid = 0 AND t.typcategory <> 'A' AND ({type_seal})[1] IS DISTINCT FROM {pass_mark})

-- name: unchanged_objects
-- Each one's name, whether it is a type, its columns or labels as SQL, and whether other tables
-- inherit from it. The twins of a migration to bigint or uuid are left out.
SELECT name, class = 'pg_type'::regclass, parts, has_heirs
FROM (
  SELECT 'pg_class'::regclass, oid, relname,
    (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
     WHERE attrelid = r.oid AND attnum > 0 AND NOT attisdropped AND NOT starts_with(attname, 'idmill_')),
    relkind <> 'p' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = r.oid)
  FROM pg_class r
  WHERE relnamespace = {in_source_schema} AND relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT relispartition
    -- Django makes this table anew if it finds a view in its place.
    AND relname <> 'django_migrations'
  UNION ALL
  SELECT 'pg_type'::regclass, oid, typname,
    CASE typtype WHEN 'e' THEN concat('(', (
      SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid), ')') END,
    false
  FROM pg_type t
  WHERE typnamespace = {in_source_schema} AND has_type_privilege(oid, 'USAGE')
    AND (typtype IN ('e', 'd', 'r') OR (SELECT relkind FROM pg_class WHERE oid = typrelid) = 'c')
  ) AS source (class, id, name, parts, has_heirs)
WHERE NOT starts_with(name, 'idmill_') AND {name_is_free}
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = class AND objid = id AND deptype = 'e')
ORDER BY 1

-- name: present_pass_throughs
-- Each one's name, whether it is a type, and its digest. A type has none if it no longer stands for
-- the type of that name in $1, or has a label that that one lacks.
SELECT c.relname, false, {sealed_digest}
FROM pg_class c WHERE c.relnamespace = {in_next_schema} AND {passes_through}
UNION ALL
SELECT t.typname, true, CASE WHEN t.typbasetype = s.oid OR (
    EXISTS (SELECT FROM pg_cast WHERE castsource = t.oid AND casttarget = s.oid)
    AND NOT EXISTS (SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid
                    EXCEPT SELECT enumlabel FROM pg_enum WHERE enumtypid = s.oid))
  THEN ({type_seal})[2] END
FROM pg_type t LEFT JOIN pg_type s ON s.typnamespace = {in_source_schema} AND s.typname = t.typname
WHERE t.typnamespace = {in_next_schema} AND ({type_seal})[1] = {pass_mark}
ORDER BY 1

-- name: passing_views
SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE starts_with(n.nspname, 'idmill_next') AND {passes_through}

-- name: has_one_of_columns
-- $1 is a view.
SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname IN ({columns}))

-- name: schema_is_shared
-- Whether the published schema $1 has views of a migration other than the one that has {views}.
SELECT EXISTS (
  SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname = $1 AND {is_our_view} AND NOT {passes_through} AND c.oid NOT IN (SELECT c.oid FROM {listed_views}))

-- name: schemas_frameworks
-- The frameworks that keep their own tables in the schema $1.
SELECT framework
FROM (VALUES ('Django', 'django_migrations'), ('Rails', 'ar_internal_metadata'), ('Prisma', '_prisma_migrations')
  ) AS known (framework, name)
WHERE EXISTS (SELECT FROM pg_class WHERE relnamespace = {in_source_schema} AND relname = name)

-- name: missing_labels
-- The statements that give the enum $2 the labels that the enum $1 has gained.
SELECT format('ALTER TYPE %s ADD VALUE %L', $2::text, enumlabel) || coalesce(' BEFORE ' || (
  SELECT quote_literal(later.enumlabel) FROM pg_enum later
  WHERE later.enumtypid = e.enumtypid AND later.enumsortorder > e.enumsortorder ORDER BY later.enumsortorder LIMIT 1), '')
FROM pg_enum e
WHERE enumtypid = to_regtype($1) AND enumlabel NOT IN (SELECT enumlabel FROM pg_enum WHERE enumtypid = to_regtype($2))
ORDER BY enumsortorder DESC

-- name: type_grants
-- The statements that give the type $2 the grants on the type $1.
SELECT format('GRANT USAGE ON TYPE %s', $2::text) || {to_grantee}
FROM pg_type, aclexplode(coalesce(typacl, acldefault('T', typowner))) g
WHERE oid = $1::regtype ORDER BY 1

-- name: own_type
REVOKE ALL ON TYPE {type} FROM {strangers};
ALTER TYPE {type} OWNER TO {owner}

-- name: enum_casts
CREATE CAST ({type} AS {source}) WITH INOUT AS IMPLICIT;
CREATE CAST ({source} AS {type}) WITH INOUT AS ASSIGNMENT

-- name: enum_operators_body
-- Lets a column of the source be compared with a value of its copy. The operators are in the source's
-- schema, because an ORM that names the published one does not have it on its search path. Each
-- needs the copy on one side, so no query without the copy can choose one. The planner puts the
-- function's body in its place, and so still uses the column's indexes.
DECLARE
  o record;
  implementation text;
BEGIN
  FOR o IN
    SELECT symbol, word, {source} || brackets AS source, sides.*
    FROM (VALUES ('', 'anyenum', '= <> < <= > >=', 'eq ne lt le gt ge'),
                 ('[]', 'anyarray', '= <> @> <@ &&', 'eq ne contains within overlaps')
      ) AS shapes (brackets, other, symbols, words),
      unnest(string_to_array(symbols, ' '), string_to_array(words, ' ')) AS operators (symbol, word),
      concat({type}, brackets) AS copy,
      LATERAL (VALUES (other, copy), (copy, other), (copy, copy)) AS sides (left_type, right_type)
  LOOP
    implementation := format('%I.idmill_%s', {next_schema}, o.word);
    EXECUTE format(
      'CREATE FUNCTION %1$s(%2$s, %3$s) RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE AS %4$L;'
      'ALTER FUNCTION %1$s(%2$s, %3$s) OWNER TO %5$I;'
      'GRANT EXECUTE ON FUNCTION %1$s(%2$s, %3$s) TO PUBLIC;'
      'CREATE OPERATOR %6$I.%7$s (FUNCTION = %1$s, LEFTARG = %2$s, RIGHTARG = %3$s);'
      'ALTER OPERATOR %6$I.%7$s (%2$s, %3$s) OWNER TO %5$I',
      implementation, o.left_type, o.right_type,
      format('SELECT $1::%1$s OPERATOR(pg_catalog.%2$s) $2::%1$s', o.source, o.symbol),
      {owner_name}, {source_schema}, o.symbol);
  END LOOP;
END

-- name: operators_of_type
pg_operator o JOIN pg_proc p ON p.oid = o.oprcode AND p.pronamespace = t.typnamespace
  AND starts_with(p.proname, 'idmill_') AND ARRAY[o.oprleft, o.oprright] && ARRAY[t.oid, t.typarray]

-- name: drop_type_body
-- Without CASCADE, which would take a column of the user's with it.
DECLARE
  t pg_type := (SELECT pg_type FROM pg_type WHERE oid = {type}::regtype);
  dropping text;
BEGIN
  FOR dropping IN
    SELECT format('DROP OPERATOR %s; DROP FUNCTION %s', o.oid::regoperator, p.oid::regprocedure) FROM {operators_of_type}
    UNION ALL
    SELECT format('DROP CAST (%s AS %s)', castsource::regtype, casttarget::regtype)
    FROM pg_cast WHERE t.oid IN (castsource, casttarget) AND castmethod = 'i'
  LOOP
    EXECUTE dropping;
  END LOOP;
  EXECUTE format('DROP TYPE %s', t.oid::regtype);
END

-- name: type_is_gone
SELECT NOT EXISTS (SELECT FROM pg_type t WHERE t.oid = to_regtype({type}) AND ({type_seal})[1] = {pass_mark})

-- name: type_shape_digest
md5(concat(t.typnotnull, t.typdefault,
  ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
  ARRAY(SELECT conname FROM pg_constraint WHERE contypid = t.oid ORDER BY 1)))

-- name: type_seal_body
-- The comment's lines are the mark, two digests and the type's own name.
BEGIN
  EXECUTE (
    SELECT format('COMMENT ON TYPE %s IS %L', {type}, concat_ws(E'\n', {pass_mark}, {digest}, {type_shape_digest}, md5(t.typname)))
    FROM pg_type t WHERE t.oid = {type}::regtype);
END

-- name: altered_types
SELECT format('%1$s has been altered, as by DDL on the new search path, and that change would be lost with it. '
  'Make the change on the type in %2$I, then run DROP TYPE %1$s CASCADE: `verify` publishes it again', t.oid::regtype, $1::text)
FROM pg_type t
WHERE t.typnamespace = {in_next_schema} AND ({type_seal})[1] = {pass_mark}
  AND ({type_seal})[3:4] <> ARRAY[{type_shape_digest}, md5(t.typname)]
ORDER BY 1

-- name: type_users_proof
SELECT DISTINCT format('%s uses %s: give it the type that this one stands for',
  pg_describe_object(d.classid, d.objid, d.objsubid), t.oid::regtype), true
FROM unnest(ARRAY[{types}]) AS name JOIN pg_type t ON t.oid = to_regtype(name)
JOIN pg_depend d ON d.deptype = 'n' AND d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray)
WHERE d.classid <> 'pg_cast'::regclass AND NOT EXISTS (
  SELECT FROM {operators_of_type}
  WHERE (d.classid, d.objid) IN (('pg_operator'::regclass, o.oid), ('pg_proc'::regclass, p.oid)))
