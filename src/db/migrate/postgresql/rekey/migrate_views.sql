-- The user's views, and those that --keep-names publishes. $1 is a qualified name.

-- name: view_options
-- And whether it runs with its caller's rights.
SELECT ' WITH (' || array_to_string(reloptions, ', ') || ')', (
  SELECT option_value::boolean FROM pg_options_to_table(reloptions) WHERE option_name = 'security_invoker')
FROM pg_class WHERE oid = $1::regclass

-- name: view_defaults
SELECT attname, pg_get_expr(adbin, adrelid)
FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
WHERE adrelid = $1::regclass AND attgenerated = '' ORDER BY attnum

-- name: view_mark
'Shows the final shape while idmill db migrate runs. Its cleanup or rollback drops this.'

-- name: view_comment
coalesce(obj_description(c.oid, 'pg_class'), '')

-- name: is_our_view
(c.relkind = 'v' AND starts_with({view_comment}, {view_mark}))

-- name: listed_views
unnest(ARRAY[{views}]) WITH ORDINALITY AS listed (name, place) JOIN pg_class c ON c.oid = to_regclass(nullif(listed.name, ''))

-- name: shape_digest
-- Of the view c, whose source is s. The query of a table's view changes at `contract`, so it is left out.
md5(concat(c.reloptions, CASE s.relkind WHEN 'v' THEN pg_get_viewdef(c.oid) END,
  ARRAY(SELECT concat(attname, ' ', pg_get_expr(adbin, adrelid), ' ', col_description(c.oid, attnum))
        FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum),
  ARRAY(SELECT tgname FROM pg_trigger WHERE tgrelid = c.oid ORDER BY 1),
  ARRAY(SELECT rulename FROM pg_rewrite WHERE ev_class = c.oid ORDER BY 1)))

-- name: grants_digest
-- Of the relation r, less those of its owner and of the owners of c and s.
md5(ARRAY(
  SELECT DISTINCT concat(name, ' ', g.privilege_type, ' ', {grantee})
  FROM (SELECT NULL, r.relacl UNION ALL SELECT attname, attacl FROM pg_attribute
        WHERE attrelid = r.oid AND attname IN (SELECT attname FROM pg_attribute WHERE attrelid = c.oid)
    ) AS granted (name, acl), aclexplode(acl) g
  WHERE g.grantee NOT IN (c.relowner, s.relowner) AND g.privilege_type IN ({view_privileges}) ORDER BY 1)::text)

-- name: seal_body
-- The comment's lines are the mark, three digests and the source.
BEGIN
  EXECUTE (
    SELECT format('COMMENT ON VIEW %s IS %L', {view},
      concat_ws(E'\n', {mark}, {digest}, {shape_digest}, {grants_digest}, {source}))
    FROM pg_class c JOIN pg_class r ON r.oid = c.oid, pg_class s
    WHERE c.oid = {view}::regclass AND s.oid = {source}::regclass);
END

-- name: sealed_digest
-- Of the view c. A view follows a table that is renamed, so it has none once another has taken that name.
CASE WHEN NOT EXISTS (
    SELECT FROM pg_class s
    WHERE s.oid = to_regclass(nullif(array_to_string((string_to_array({view_comment}, E'\n'))[5:], E'\n'), ''))
      AND (s.relkind <> 'v' OR {passes_through})
      AND NOT EXISTS (
        SELECT FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
        WHERE r.ev_class = c.oid AND d.refclassid = 'pg_class'::regclass AND d.refobjid = s.oid))
  THEN split_part({view_comment}, E'\n', 2) END

-- name: present_views
SELECT n.nspname, c.relname, {sealed_digest}
FROM {listed_views} JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE {is_our_view} AND NOT {passes_through} ORDER BY place

-- name: view_readers
-- The views that read one of these, however indirectly.
WITH RECURSIVE readers (id) AS (
  SELECT c.oid FROM {listed_views}
  UNION
  SELECT r.ev_class
  FROM readers JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = id
  JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid)
SELECT n.nspname, c.relname FROM readers JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = c.relnamespace

-- name: foreign_views
SELECT format('%s has the name of a published view, and is not idmill''s', c.oid::regclass)
FROM {listed_views} WHERE NOT {is_our_view}

-- name: altered_views
-- A grant that was made on both a view and its source is no change. Earlier releases wrote no digests.
SELECT format('%1$s has been altered, as by DDL on the new search path, and that change would be lost with it. '
  'Make the change on %2$s, then drop %1$s: `verify` publishes it again', c.oid::regclass, s.oid::regclass)
FROM {listed_views}, string_to_array({view_comment}, E'\n') AS seal (lines)
JOIN pg_class s ON s.oid = to_regclass(nullif(array_to_string(lines[5:], E'\n'), ''))
WHERE {is_our_view} AND (lines[3] <> {shape_digest}
  OR (SELECT {grants_digest} FROM pg_class r WHERE r.oid = c.oid)
    NOT IN (lines[4], (SELECT {grants_digest} FROM pg_class r WHERE r.oid = s.oid)))
ORDER BY 1

-- name: renamed_views
-- In the schemas of {views}.
SELECT format('%1$s has been renamed, as by DDL on the new search path, and its source has not. '
  'Drop it, and rename %2$s through `alter`', c.oid::regclass, s.oid::regclass)
FROM pg_class c, string_to_array({view_comment}, E'\n') AS seal (lines)
JOIN pg_class s ON s.oid = to_regclass(CASE WHEN starts_with(lines[1], {view_mark})
  THEN nullif(array_to_string(lines[5:], E'\n'), '') END)
WHERE c.relkind = 'v' AND c.relname <> s.relname AND c.relnamespace IN (
  SELECT to_regnamespace(quote_ident((parse_ident(name))[1])) FROM unnest(ARRAY[{views}]) AS name)
ORDER BY 1

-- name: stale_views
-- After `contract` the views' digests tell nothing, so their columns and grants are compared.
SELECT format('%s has changed, and %s has not: run `verify` or `cleanup`', s.oid::regclass, c.oid::regclass)
FROM {listed_views}, string_to_array({view_comment}, E'\n') AS seal (lines)
JOIN pg_class s ON s.oid = to_regclass(nullif(array_to_string(lines[5:], E'\n'), ''))
WHERE {is_our_view} AND c.relnamespace::regnamespace::text ~ '^"?idmill_next' AND (
  (SELECT {grants_digest} FROM pg_class r WHERE r.oid = c.oid) <> (SELECT {grants_digest} FROM pg_class r WHERE r.oid = s.oid)
  OR (s.relkind <> 'v' AND EXISTS (SELECT attname FROM pg_attribute WHERE attrelid = s.oid AND attnum > 0 AND NOT attisdropped
    EXCEPT SELECT attname FROM pg_attribute WHERE attrelid = c.oid)))
ORDER BY 1

-- name: view_is_gone
SELECT NOT EXISTS (SELECT FROM pg_class c WHERE c.oid = to_regclass({view}) AND {is_our_view})

-- name: create_view_schema
CREATE SCHEMA {schema} AUTHORIZATION {owner};
REVOKE ALL ON SCHEMA {schema} FROM {strangers};
COMMENT ON SCHEMA {schema} IS {view_mark}

-- name: empty_view_schemas
SELECT nspname FROM pg_namespace n
WHERE obj_description(oid, 'pg_namespace') = {view_mark} AND pg_has_role(nspowner, 'USAGE') AND NOT EXISTS (
  SELECT FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = n.oid AND deptype = 'n')

-- name: view_schema_stays
-- It is not ours, or holds something that is not.
SELECT {name} NOT IN ({empty_view_schemas})

-- name: left_in_schema
-- Sentences, and no faults, on the user's objects in the published schema {name}.
SELECT format('The %s %s was made on the new search path, and stays there. Move it before that path goes: '
  'ALTER %3$s %2$s SET SCHEMA %4$s', o.type, o.identity,
  CASE WHEN o.type ~ 'table' THEN 'TABLE' WHEN o.type ~ 'type' THEN 'TYPE' ELSE upper(split_part(o.type, ' object', 1)) END,
  {home}), false
FROM pg_namespace n JOIN pg_depend d ON d.refclassid = 'pg_namespace'::regclass AND d.refobjid = n.oid AND d.deptype = 'n',
  pg_identify_object(d.classid, d.objid, 0) o
WHERE n.nspname = {name} AND o.identity !~ '^[^(]*\.idmill_'
  AND NOT EXISTS (SELECT FROM pg_description e
    WHERE e.classoid = d.classid AND e.objoid = d.objid AND starts_with(e.description, {view_mark}))
  -- A column's sequence moves with its table.
  AND NOT (o.type = 'sequence' AND EXISTS (
    SELECT FROM pg_depend e WHERE (e.classid, e.objid) = (d.classid, d.objid) AND e.deptype IN ('a', 'i')))
ORDER BY 1

-- name: schema_grants
-- The statements that open the schema $2 to all who may use the schema $1.
SELECT format('GRANT USAGE ON SCHEMA %I', $2::text) || {to_grantee}
FROM pg_namespace n, aclexplode(coalesce(n.nspacl, acldefault('n', n.nspowner))) g
WHERE n.nspname = $1 AND g.privilege_type = 'USAGE' AND pg_get_userbyid(g.grantee) <> 'pg_database_owner'
ORDER BY 1

-- name: schema_revocations
-- The statements that close the schema $1, if it is idmill's, to all but its owner.
SELECT DISTINCT format('REVOKE USAGE ON SCHEMA %I FROM %s CASCADE', nspname, {grantee})
FROM pg_namespace n, aclexplode(n.nspacl) g
WHERE nspname = $1 AND g.grantee <> nspowner AND obj_description(n.oid, 'pg_namespace') = {view_mark}

-- name: create_view
CREATE VIEW {view}{options} AS {query};
REVOKE ALL ON {view} FROM {strangers};
ALTER VIEW {view} OWNER TO {owner}

-- name: view_privileges
'SELECT', 'INSERT', 'UPDATE', 'DELETE'

-- name: view_grants
-- The statements that give the view $2 the grants on $1 and on its columns, other than {twins}. The
-- owner of $1 needs a grant too, unless that is the view's owner $3.
SELECT format('GRANT %s%s ON %s', g.privilege_type, ' (' || quote_ident(name) || ')', $2::text) || {to_grantee}
FROM (SELECT NULL, coalesce(relacl, CASE WHEN pg_get_userbyid(relowner) <> $3 THEN acldefault('r', relowner) END)
      FROM pg_class WHERE oid = $1::regclass
      UNION ALL
      SELECT attname, attacl FROM pg_attribute WHERE attrelid = $1::regclass AND attname NOT IN ({twins}) AND attnum > 0 AND NOT attisdropped
        AND NOT starts_with(attname, 'idmill_')
  ) AS granted (name, acl), aclexplode(acl) g
WHERE g.privilege_type IN ({view_privileges})
ORDER BY 1

-- name: unless_denied
-- Ends a view's query, and fails each use of it while {denied} holds. Only a bad cast can raise an
-- error without a function, and concat() keeps the planner from trying it.
WHERE (SELECT CASE WHEN {denied} THEN concat({message})::boolean ELSE true END) WITH LOCAL CHECK OPTION

-- name: would_pass_row_security
-- These roles may use every view, even a private one that reads {table} with its owner's rights.
row_security_active({table}::regclass)
  AND (pg_has_role('pg_read_all_data', 'USAGE') OR pg_has_role('pg_write_all_data', 'USAGE'))

-- name: lost_grant_test
-- An expression: whether the caller has a privilege on the copy $2 that it has lost on the view $1. One
-- to write counts only while it writes. NULL if $1 has no grant to lose.
SELECT string_agg(DISTINCT format(
    'has_%1$s_privilege(to_regclass(%2$L), %4$s%5$L) AND has_%1$s_privilege(to_regclass(%3$L), %4$s%5$L) IS NOT TRUE',
    CASE WHEN place IS NULL THEN 'table' ELSE 'column' END, $2::text, $1::text, place || '::smallint, ', g.privilege_type)
  || CASE g.privilege_type WHEN 'SELECT' THEN '' ELSE format(' AND EXISTS (SELECT FROM pg_locks '
    'WHERE pid = pg_backend_pid() AND relation = to_regclass(%L) AND mode <> ''AccessShareLock'')', $2::text) END,
  ' OR ')
FROM pg_class c,
  LATERAL (SELECT NULL, relacl UNION ALL SELECT attnum, attacl FROM pg_attribute WHERE attrelid = c.oid) AS granted (place, acl),
  aclexplode(acl) g
WHERE c.oid = $1::text::regclass AND g.grantee <> relowner AND g.privilege_type IN ({view_privileges})

-- name: view_users_proof
WITH ours AS (SELECT to_regclass(name) AS relid FROM unnest(ARRAY[{views}]) AS name)
SELECT DISTINCT format('%s uses %s', coalesce(pg_describe_object('pg_class'::regclass, r.ev_class, 0),
  pg_describe_object(d.classid, d.objid, 0)), relid), true
FROM ours JOIN pg_class c ON c.oid = relid AND c.relkind = 'v'
JOIN pg_depend d ON d.deptype = 'n'
  AND (d.refclassid, d.refobjid) IN (('pg_class'::regclass, c.oid), ('pg_type'::regclass, c.reltype))
LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
WHERE NOT EXISTS (SELECT FROM ours WHERE relid = r.ev_class)

-- name: view_refusals
-- $1 is a view that will be published, in the schema $2.
SELECT format('%s exists, and --keep-names needs that name for a view', to_regclass($1))
  || CASE WHEN {is_our_view} THEN ': run `cleanup` for the migration that published it' ELSE '' END
FROM pg_class c WHERE c.oid = to_regclass($1) AND NOT {passes_through}
UNION ALL
SELECT format('--keep-names makes the schema %I: GRANT CREATE ON DATABASE %I TO %I', $2::text,
  current_database(), current_user)
WHERE to_regnamespace(quote_ident($2)) IS NULL AND NOT has_database_privilege(current_database(), 'CREATE')

-- name: path_warnings
-- Trigger functions that name the table $1 without its schema, and have no search path of their own.
SELECT DISTINCT format('trigger function %s names %I without its schema, and would find the view on the '
  'UUID build''s search path. The cure: ALTER FUNCTION %1$s SET search_path = %3$s', p.oid::regprocedure,
  c.relname, {path})
FROM pg_class c, pg_proc p JOIN pg_trigger t ON t.tgfoid = p.oid
WHERE c.oid = $1::regclass AND {users_function}
  AND NOT EXISTS (SELECT FROM unnest(p.proconfig) AS setting WHERE starts_with(setting, 'search_path='))
  AND p.prosrc ~* ('(^|[^\w."])"?' || regexp_replace(c.relname, '(\W)', '\\\1', 'g') || '($|\W)')

-- name: may_act_for
-- $1 is a role.
SELECT pg_has_role($1::name, 'USAGE')

-- name: view_is_filled
SELECT NOT EXISTS (SELECT FROM pg_class WHERE oid = to_regclass({view}) AND NOT relispopulated)

-- name: schema_exists
SELECT to_regnamespace(quote_ident($1)) IS NOT NULL
