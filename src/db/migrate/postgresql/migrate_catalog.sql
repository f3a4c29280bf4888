-- What a migration asks of the catalog beyond the schema model. $1 is a table's qualified name,
-- unless a comment differs.

-- name: relation
$1

-- name: tree
-- The table, its partitions and the tables that inherit from it.
tree AS (
  WITH RECURSIVE below (relid) AS (
    SELECT {relation}::regclass
    UNION SELECT inhrelid::regclass FROM below JOIN pg_inherits ON inhparent = relid)
  TABLE below)

-- name: find_table
SELECT n.nspname, c.relname
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = to_regclass($1)

-- name: tables_of_schema
-- $1 is a schema. The tables that idmill makes are left out.
SELECT n.nspname, c.relname
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.oid = $1::regnamespace AND c.relkind IN ('r', 'p') AND NOT c.relispartition
  AND NOT starts_with(c.relname, 'idmill_')
ORDER BY 2

-- name: table_exists
SELECT to_regclass($1) IS NOT NULL

-- name: common_owner
-- The owner of the state $1, if it may act for each of the roles; otherwise this role.
SELECT coalesce((
  SELECT pg_get_userbyid(relowner) FROM pg_class
  WHERE oid = to_regclass(nullif($1, '')) AND NOT EXISTS (
    SELECT FROM pg_roles WHERE rolname IN ({owners}) AND NOT pg_has_role(relowner, oid, 'USAGE'))),
  current_user)

-- name: strangers
-- The roles, other than $1, to which a new object may be open.
SELECT 'PUBLIC'
UNION
SELECT g.grantee::regrole::text
FROM pg_default_acl d, aclexplode(d.defaclacl) g
WHERE g.grantee NOT IN (0, d.defaclrole) AND pg_get_userbyid(g.grantee) <> $1
ORDER BY 1

-- name: grantee
CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END

-- name: to_grantee
' TO ' || {grantee}
  || CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' ELSE '' END

-- name: column_place
n.nspname, c.relname, a.attname

-- name: users_columns
pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace AND c.oid >= 16384 AND c.relkind IN ('r', 'p')
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped

-- name: column_grants
SELECT {column_place}, g.privilege_type, {to_grantee}, {grantee}
FROM {users_columns}, aclexplode(a.attacl) g

-- name: column_tuning
-- What ALTER COLUMN takes to set a statistics target and options.
SELECT {column_place}, setting
FROM {users_columns}, LATERAL (VALUES
  ('SET STATISTICS ' || nullif(attstattarget, -1)),
  ((SELECT 'SET (' || string_agg(option, ', ') || ')' FROM unnest(attoptions) AS option
    WHERE starts_with(option, 'n_distinct')))) AS tuning (setting)
WHERE setting IS NOT NULL

-- name: column_labels
SELECT {column_place}, quote_ident(provider), label
FROM {users_columns} JOIN pg_seclabel ON (classoid, objoid, objsubid) = ('pg_class'::regclass, c.oid, attnum)

-- name: not_null_constraint
-- Its name, options and comment. Before PostgreSQL 18, NOT NULL is no constraint.
SELECT {column_place}, conname,
  concat(CASE WHEN connoinherit THEN ' NO INHERIT' END, CASE WHEN NOT convalidated THEN ' NOT VALID' END),
  obj_description(k.oid, 'pg_constraint')
FROM {users_columns} JOIN pg_constraint k ON conrelid = c.oid AND conkey[1] = attnum AND contype = 'n'

-- name: owning_columns
{users_columns}
JOIN pg_depend owned ON owned.refclassid = 'pg_class'::regclass AND owned.refobjid = c.oid
  AND owned.refobjsubid = a.attnum AND owned.classid = 'pg_class'::regclass AND owned.deptype IN ('a', 'i')
JOIN pg_sequence ON seqrelid = owned.objid

-- name: owned_sequences
SELECT {column_place}, seqrelid::regclass FROM {owning_columns} ORDER BY seqrelid

-- name: key_copy_renames
-- The statements that give the partitions' copies of foreign key $2 the names of their copies of $3.
-- An error names the copy, and an application may go by that name.
WITH RECURSIVE copies AS (
  SELECT oid, conrelid, conname, conname AS top FROM pg_constraint
  WHERE conrelid = $1::regclass AND conname IN ($2, $3)
  UNION ALL
  SELECT k.oid, k.conrelid, k.conname, top
  FROM copies c JOIN pg_constraint k ON k.conparentid = c.oid AND k.conrelid <> c.conrelid)
SELECT format('ALTER TABLE %s RENAME CONSTRAINT %I TO %I', conrelid::regclass, twin.conname, model.conname)
FROM copies twin JOIN copies model USING (conrelid)
WHERE twin.top = $2 AND model.top = $3 AND conrelid <> $1::regclass
ORDER BY 1

-- name: has_constraint
SELECT EXISTS (SELECT FROM pg_constraint WHERE conrelid = to_regclass({table}) AND conname = {name})

-- name: has_valid_constraint
SELECT EXISTS (
  SELECT FROM pg_constraint WHERE conrelid = to_regclass({table}) AND conname = {name} AND convalidated)

-- name: has_valid_index
SELECT EXISTS (
  SELECT FROM pg_index JOIN pg_class c ON c.oid = indexrelid
  WHERE indrelid = to_regclass({table}) AND c.relname = {name} AND indisvalid)

-- name: key_is_relied_on
-- As by a view with GROUP BY the key that selects other columns.
SELECT EXISTS (
  SELECT FROM pg_constraint k
  JOIN pg_depend d ON d.refclassid = 'pg_constraint'::regclass AND d.refobjid = k.oid
  WHERE k.conrelid = $1::regclass AND k.contype = 'p' AND d.deptype = 'n')

-- name: keys_fingerprint
-- The table's primary key, and the foreign keys that refer to one column alone.
SELECT md5(coalesce(string_agg(format('%s %I %s', f.conrelid::regclass, f.conname,
    replace(pg_get_constraintdef(f.oid), ' NOT VALID', '')), ', ' ORDER BY f.conrelid, f.conname), ''))
FROM pg_attribute a JOIN pg_constraint f
  ON (f.conrelid = attrelid AND f.contype = 'p') OR (f.confrelid = attrelid AND f.confkey = ARRAY[attnum])
WHERE attrelid = to_regclass({table}) AND attname = {name} AND f.conparentid = 0

-- name: columns_fingerprint
-- All that hangs on the columns, through views too, other than what this migration prepares.
WITH RECURSIVE chosen AS (
  SELECT a.*
  FROM unnest(ARRAY[{tables}], ARRAY[{columns}]) AS wanted (relation, name)
  JOIN pg_attribute a ON a.attrelid = to_regclass(relation) AND a.attname = name
), hanging AS (
  SELECT d.classid, d.objid
  FROM chosen JOIN pg_depend d
    ON d.refclassid = 'pg_class'::regclass AND d.refobjid = attrelid AND d.refobjsubid = attnum
  UNION
  SELECT d.classid, d.objid
  FROM hanging h JOIN pg_rewrite r ON h.classid = 'pg_rewrite'::regclass AND r.oid = h.objid
  JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = r.ev_class
  WHERE r.rulename = '_RETURN'
), facts (fact) AS (
  SELECT concat(attrelid, attname, attnotnull, attacl) FROM chosen
  UNION ALL
  SELECT concat(classid, ' ', objid,
    (SELECT concat(r.xmin, c.relacl, c.relowner) FROM pg_rewrite r JOIN pg_class c ON c.oid = ev_class
     WHERE classid = 'pg_rewrite'::regclass AND r.oid = objid),
    (SELECT xmin FROM pg_policy WHERE classid = 'pg_policy'::regclass AND oid = objid))
  FROM hanging
  WHERE NOT starts_with(coalesce(
    (SELECT conname FROM pg_constraint WHERE classid = 'pg_constraint'::regclass AND oid = objid),
    (SELECT relname FROM pg_class WHERE classid = 'pg_class'::regclass AND oid = objid), ''), {scratch}))
SELECT md5(string_agg(fact, ', ' ORDER BY fact)) FROM facts

-- name: statistics_of
SELECT FROM pg_statistic_ext s WHERE stxrelid = to_regclass({table})

-- name: statistics_are_analysed
SELECT NOT EXISTS ({statistics_of} AND NOT EXISTS (
  SELECT FROM pg_stats_ext WHERE statistics_name = stxname AND quote_ident(statistics_schemaname) = stxnamespace::regnamespace::text))

-- name: tables_with_statistics
SELECT DISTINCT n.nspname, c.relname
FROM pg_statistic_ext JOIN pg_class c ON c.oid = stxrelid JOIN pg_namespace n ON n.oid = c.relnamespace

-- name: sequence_users
-- What else uses a sequence that would go with a column.
SELECT {column_place}, format('%s uses the sequence of %s.%I', pg_describe_object(d.classid, d.objid, 0),
  a.attrelid::regclass, a.attname)
FROM {owning_columns}
JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = seqrelid
WHERE NOT EXISTS (
  SELECT FROM pg_attrdef WHERE d.classid = 'pg_attrdef'::regclass AND oid = d.objid
    AND adnum = a.attnum AND adrelid = a.attrelid)

-- name: users_function
-- The bound on the oid lets an index pass over the server's own functions.
p.oid >= 16384 AND p.pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
  AND NOT starts_with(p.proname, 'idmill_migrate_')

-- name: users_functions
-- The title, name and text of each, and whether it is in PL/pgSQL. Then what makes it start afresh: a
-- session that has run it keeps plans for NEW.column of the old type, and they fail. Then whether it
-- takes only a narrow integer, and whether it returns one in a row.
SELECT p.oid::regprocedure, proname,
  concat(pg_get_function_arguments(p.oid), '; ', pg_get_function_result(p.oid), '; ', prosrc),
  lanname = 'plpgsql',
  CASE WHEN lanname = 'plpgsql' AND prokind = 'f' AND pg_has_role(proowner, 'USAGE')
    THEN format('ALTER FUNCTION %s COST %s', p.oid::regprocedure, procost) END,
  proargtypes::oid[] && {narrow_types} AND NOT EXISTS (
    SELECT FROM pg_proc wide WHERE wide.proname = p.proname AND wide.pronargs = p.pronargs
      AND wide.oid <> p.oid AND 'bigint'::regtype = ANY (wide.proargtypes)),
  proretset AND (prorettype = ANY ({narrow_types}) OR EXISTS (
    SELECT FROM unnest(proallargtypes, proargmodes) AS argument (type, mode)
    WHERE mode IN ('o', 't') AND type = ANY ({narrow_types})))
FROM pg_proc p JOIN pg_language l ON l.oid = prolang
WHERE {users_function} AND lanname NOT IN ('c', 'internal') AND NOT EXISTS (
  SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
ORDER BY p.oid

-- name: narrow_types
ARRAY['smallint'::regtype, 'integer'::regtype]::oid[]

-- name: builtin_takes_narrow
-- Whether the server's function $1, with $2 arguments, takes a narrow integer and no bigint as argument $3.
SELECT coalesce(bool_or(type = ANY ({narrow_types})) AND NOT bool_or(
  type IN ('bigint'::regtype, 'numeric'::regtype, 'float8'::regtype, '"any"'::regtype, 'anyelement'::regtype)), false)
FROM (SELECT proargtypes[$3::bigint::integer - 1] FROM pg_proc
      WHERE pronamespace = 'pg_catalog'::regnamespace AND proname = $1 AND pronargs = $2::bigint) AS taken (type)

-- name: triggered_tables
SELECT DISTINCT tgfoid::regprocedure, n.nspname, c.relname, tgoldtable, tgnewtable
FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE NOT tgisinternal

-- name: views
SELECT DISTINCT pg_describe_object('pg_class'::regclass, r.ev_class, 0)
FROM pg_depend d JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = $1::regclass AND r.rulename = '_RETURN'
ORDER BY 1

-- name: published
published AS (
  SELECT DISTINCT relid, p.pubname, p.pubupdate, p.pubdelete
  FROM tree, pg_publication_tables t JOIN pg_publication p USING (pubname)
  WHERE (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
         WHERE n.nspname = t.schemaname AND c.relname = t.tablename)
    IN (SELECT relid UNION SELECT a.relid FROM pg_partition_ancestors(tree.relid) a))

-- name: publications
WITH {tree}, {published}
SELECT DISTINCT quote_ident(pubname) FROM published ORDER BY 1

-- name: guarded_triggers
-- A trigger on a partitioned table stands for its copies, each of which is enabled on its own.
WITH {tree}
SELECT format('%I ON %s', t.tgname, relid) AS name, pg_get_triggerdef(t.oid) AS definition,
  obj_description(t.oid, 'pg_trigger') AS comment,
  (SELECT string_agg(format('ALTER TABLE ONLY %s %s TRIGGER %I', tgrelid::regclass,
        CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS'
          ELSE 'ENABLE REPLICA' END, tgname), '; ')
   FROM pg_trigger
   WHERE tgname = t.tgname AND tgenabled <> 'O' AND tgrelid IN (
     SELECT t.tgrelid UNION SELECT part.relid FROM pg_partition_tree(t.tgrelid) part)) AS enabling
FROM tree JOIN pg_trigger t ON t.tgrelid = relid
WHERE t.tgparentid = 0 AND strpos(pg_get_triggerdef(t.oid), {guard}) > 0

-- name: unguard_body
-- It reads the triggers as they are by then: one that the user has changed is not put back as it
-- was. Another migration may have put its own condition in front.
DECLARE
  guarded record;
BEGIN
  FOR guarded IN {guarded_triggers} LOOP
    EXECUTE 'DROP TRIGGER ' || guarded.name;
    EXECUTE replace(replace(replace(guarded.definition, {guard} || ' AND ', ''),
      ' AND ' || {guard}, ''), 'WHEN (' || {guard} || ') ', '');
    EXECUTE concat(guarded.enabling, format('; COMMENT ON TRIGGER %s IS %L', guarded.name, guarded.comment));
  END LOOP;
END

-- name: function_is_used
SELECT EXISTS (SELECT FROM pg_trigger WHERE tgfoid = to_regprocedure($1))

-- name: time_zone
SELECT name FROM pg_timezone_names WHERE lower(name) = lower($1)

-- name: name_parts
SELECT unnest(parse_ident($1))

-- name: last_millisecond
SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint - 1

-- name: expression_statistics
-- The statements that give the index $1 the statistics targets that its expressions have now.
SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS %s', $1::text, attnum, attstattarget)
FROM pg_attribute WHERE attrelid = to_regclass($1) AND attstattarget >= 0 ORDER BY attnum
