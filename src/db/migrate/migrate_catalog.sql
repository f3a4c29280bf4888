-- What a migration reads from the catalog. $1 is a table's qualified name, unless a comment differs.

-- name: session_settings
SELECT set_config(name, value, false)
FROM (VALUES
  ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
  ('idle_session_timeout', '0'), ('default_transaction_isolation', 'read committed'),
  ('standard_conforming_strings', 'on'), ('quote_all_identifiers', 'off'), ('jit', 'off'),
  ('cursor_tuple_fraction', '1'),
  -- A client that freezes or vanishes must not keep its locks.
  ('idle_in_transaction_session_timeout', '20s'), ('tcp_keepalives_idle', '30'),
  -- A policy that would hide rows becomes an error.
  ('row_security', 'off')) AS wanted (name, value)
WHERE current_setting(name, true) IS NOT NULL

-- name: user_path
SELECT concat_ws(', ', 'pg_catalog', string_agg(quote_ident(name), ', ' ORDER BY place), 'pg_temp')
FROM unnest(current_schemas(false)) WITH ORDINALITY AS path (name, place)
WHERE name <> 'pg_catalog'

-- name: deadlock_timeout
SELECT setting FROM pg_settings WHERE name = 'deadlock_timeout'

-- name: find_table
SELECT n.nspname, c.relname
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = to_regclass($1)

-- name: lock_space
-- "idml" in ASCII.
1768189292

-- name: this_database
database = (SELECT oid FROM pg_database WHERE datname = current_database())

-- name: take_turn
SELECT pg_try_advisory_lock({lock_space}, $1::regclass::oid::integer)

-- name: turn_holder
SELECT pid FROM pg_locks
WHERE locktype = 'advisory' AND classid = {lock_space} AND objid = $1::regclass AND {this_database}

-- name: lock_holders
SELECT string_agg(DISTINCT pid::text, ', ')
FROM pg_locks
WHERE relation = $1::regclass AND granted AND pid <> pg_backend_pid() AND {this_database}

-- name: open_transactions
-- With $1, only those that have a snapshot or have written. The server's own workers have no user.
SELECT l.virtualxid, 'process ' || l.pid
FROM pg_locks l JOIN pg_stat_activity a USING (pid)
WHERE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND l.pid <> pg_backend_pid()
  AND a.datname = current_database() AND a.usesysid IS NOT NULL
  AND (a.backend_xid IS NOT NULL OR a.backend_xmin IS NOT NULL OR NOT $1::boolean)
UNION ALL
SELECT transaction::text, 'prepared transaction ' || quote_literal(gid)
FROM pg_prepared_xacts
WHERE database = current_database()

-- name: tree
tree AS (SELECT $1::regclass AS relid UNION SELECT relid FROM pg_partition_tree($1::regclass))

-- name: table
SELECT relkind = 'p', pg_get_userbyid(relowner), reltuples::bigint
FROM pg_class
WHERE oid = to_regclass($1)

-- name: leaves
WITH {tree}
SELECT n.nspname, c.relname
FROM tree JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'r'
ORDER BY 1, 2

-- name: column
SELECT format_type(a.atttypid, NULL), a.attnotnull, a.atthasdef OR a.attidentity <> '',
  a.attgenerated <> '', col_description(a.attrelid, a.attnum)
FROM pg_attribute a
WHERE a.attrelid = to_regclass($1) AND a.attname = $2 AND a.attnum > 0 AND NOT a.attisdropped

-- name: column_grants
-- The statements that give column $3 the grants of column $2.
SELECT format('GRANT %s (%I) ON %s TO %s', g.privilege_type, $3::text, a.attrelid::regclass,
    CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END)
  || CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
FROM pg_attribute a, aclexplode(a.attacl) g
WHERE a.attrelid = $1::regclass AND a.attname = $2

-- name: not_null_tables
-- Where column $2 is declared NOT NULL: the table, or else some of its partitions.
WITH {tree}, strict AS (
  SELECT relid FROM tree JOIN pg_attribute ON attrelid = relid WHERE attname = $2 AND attnotnull)
SELECT n.nspname, c.relname
FROM strict JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE NOT EXISTS (
  SELECT FROM pg_inherits WHERE inhrelid = c.oid AND inhparent IN (SELECT relid FROM strict))
ORDER BY 1, 2

-- name: primary_key_columns
SELECT a.attname
FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)
WHERE k.conrelid = $1::regclass AND k.contype = 'p'

-- name: foreign_keys
-- Those that refer to column $2 alone, oldest first. They act in that order, and are made again in
-- it: a cascade may delete the rows that a later key would refuse to leave.
SELECT n.nspname, c.relname, a.attname, k.conname, pg_get_constraintdef(k.oid), k.convalidated,
  k.condeferrable, k.condeferred, obj_description(k.oid, 'pg_constraint')
FROM pg_constraint k
JOIN pg_class c ON c.oid = k.conrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
JOIN pg_attribute target ON target.attrelid = k.confrelid AND k.confkey = ARRAY[target.attnum]
WHERE k.contype = 'f' AND k.conparentid = 0 AND k.confrelid = $1::regclass AND target.attname = $2
ORDER BY k.oid

-- name: constraint_is_valid
-- No row when there is no constraint $2.
SELECT convalidated FROM pg_constraint WHERE conrelid = $1::regclass AND conname = $2

-- name: index_is_valid
-- No row when there is no index $2.
SELECT i.indisvalid
FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
WHERE i.indrelid = to_regclass($1) AND c.relname = $2

-- name: column_is_unique
SELECT EXISTS (
  SELECT FROM pg_index i JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[0]
  WHERE i.indrelid = $1::regclass AND a.attname = $2
    AND i.indisunique AND i.indisvalid AND i.indnkeyatts = 1 AND i.indpred IS NULL)

-- name: chosen
-- The columns {columns} of the table and of its partitions.
{tree}, chosen AS (
  SELECT attrelid, attnum, attname FROM tree JOIN pg_attribute ON attrelid = relid
  WHERE attname IN ({columns})
), dependent AS (
  SELECT d.classid, d.objid, chosen.*
  FROM chosen JOIN pg_depend d
    ON d.refclassid = 'pg_class'::regclass AND d.refobjid = attrelid AND d.refobjsubid = attnum)

-- name: indexes
WITH {chosen}
SELECT n.nspname, t.relname, c.relname, pg_get_indexdef(c.oid), i.indisunique, i.indisprimary,
  pg_get_constraintdef(k.oid), k.condeferrable, k.condeferred, s.spcname, c.relkind = 'I',
  c.relispartition, i.indisvalid, i.indisreplident, i.indisclustered,
  obj_description(c.oid, 'pg_class'), obj_description(k.oid, 'pg_constraint')
FROM tree
JOIN pg_index i ON i.indrelid = relid
JOIN pg_class c ON c.oid = i.indexrelid
JOIN pg_class t ON t.oid = i.indrelid
JOIN pg_namespace n ON n.oid = t.relnamespace
LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.conindid = c.oid AND k.contype IN ('p', 'u')
LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace
WHERE NOT i.indisexclusion AND (
  EXISTS (SELECT FROM chosen WHERE attrelid = t.oid AND attnum = ANY (i.indkey))
  OR c.oid IN (SELECT objid FROM dependent WHERE classid = 'pg_class'::regclass))
-- A partitioned index adopts its partitions' indexes, so it follows them. Constraints choose first.
ORDER BY c.relkind = 'I', k.oid IS NULL, 1, 2, 3

-- name: checks
WITH {chosen}
SELECT n.nspname, t.relname, k.conname, pg_get_constraintdef(k.oid), k.convalidated,
  obj_description(k.oid, 'pg_constraint')
FROM pg_constraint k
JOIN pg_class t ON t.oid = k.conrelid
JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE k.contype = 'c' AND k.coninhcount = 0
  AND k.oid IN (SELECT objid FROM dependent WHERE classid = 'pg_constraint'::regclass)
ORDER BY 1, 2, 3

-- name: obstacles
-- What dropping the columns would break or take along, other than indexes, checks, this
-- migration's triggers and the foreign keys {expected} of the tables {tables}. A detached partition
-- has keys of the same names.
WITH {chosen}
SELECT coalesce(
    (SELECT pg_describe_object('pg_class'::regclass, ev_class, 0) FROM pg_rewrite
     WHERE classid = 'pg_rewrite'::regclass AND oid = objid AND rulename = '_RETURN'),
    pg_describe_object(classid, objid, 0))
  || format(' uses %s.%I', attrelid::regclass, attname)
FROM dependent
WHERE CASE classid
  WHEN 'pg_class'::regclass THEN
    (SELECT relkind NOT IN ('i', 'I', 'S') FROM pg_class WHERE oid = objid)
  WHEN 'pg_attrdef'::regclass THEN (SELECT adnum <> attnum FROM pg_attrdef WHERE oid = objid)
  WHEN 'pg_trigger'::regclass THEN
    (SELECT tgparentid = 0 AND tgname NOT IN ({triggers}) FROM pg_trigger WHERE oid = objid)
  WHEN 'pg_constraint'::regclass THEN
    (SELECT conparentid = 0 AND CASE contype
       WHEN 'f' THEN conname NOT IN ({expected}) OR confrelid <> $2::regclass
         OR NOT EXISTS (SELECT FROM unnest(ARRAY[{tables}]) AS own
                        WHERE to_regclass(own) IN (conrelid, pg_partition_root(conrelid)))
       WHEN 'c' THEN false
       WHEN 'n' THEN false
       ELSE (SELECT indisexclusion FROM pg_index WHERE indexrelid = conindid) END
     FROM pg_constraint WHERE oid = objid)
  ELSE true END
UNION
SELECT format('%s is partitioned by %I', attrelid::regclass, attname)
FROM chosen JOIN pg_depend d
  ON d.classid = 'pg_class'::regclass AND d.objid = attrelid AND d.objsubid = attnum
WHERE d.deptype = 'i'
UNION
SELECT format('%s uses the sequence of %s.%I', pg_describe_object(d.classid, d.objid, 0),
  owner.attrelid::regclass, owner.attname)
FROM dependent owner
JOIN pg_sequence ON owner.classid = 'pg_class'::regclass AND seqrelid = owner.objid
JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = seqrelid
WHERE NOT EXISTS (
  SELECT FROM pg_attrdef JOIN chosen ON adrelid = chosen.attrelid AND adnum = chosen.attnum
  WHERE d.classid = 'pg_attrdef'::regclass AND pg_attrdef.oid = d.objid)
ORDER BY 1

-- name: mentions
-- Functions whose text has the word $2, and that name the table or are its triggers. The server
-- records no dependency for these.
WITH {tree}
SELECT p.oid::regprocedure
FROM pg_proc p, regexp_split_to_array(lower(p.prosrc), '\W+') AS words
WHERE p.pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
  AND NOT starts_with(p.proname, 'idmill_migrate_')
  AND words @> regexp_split_to_array(lower($2), '\W+')
  AND (words @> (SELECT regexp_split_to_array(lower(relname), '\W+') FROM pg_class
                 WHERE oid = $1::regclass)
    OR p.oid IN (SELECT tgfoid FROM pg_trigger JOIN tree ON tgrelid = relid))
ORDER BY p.proname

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

-- name: user_triggers
-- A trigger on a partitioned table stands for its copies, each of which is enabled on its own.
WITH {tree}
SELECT n.nspname, c.relname, t.tgname, pg_get_triggerdef(t.oid), obj_description(t.oid, 'pg_trigger'),
  copies.enabling,
  -- Fires when columns {columns} of a partition are set. In tgtype, 16 is UPDATE and 1 is ROW.
  copies.enabled AND t.tgtype & 16 <> 0 AND (t.tgtype & 1 <> 0 OR c.relkind = 'r') AND (
    t.tgattr = ''::int2vector OR EXISTS (
      SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (t.tgattr)
        AND (attgenerated <> '' OR attname IN ({columns})))),
  copies.on_replicas
FROM tree
JOIN pg_class c ON c.oid = relid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_trigger t ON t.tgrelid = c.oid
JOIN pg_proc p ON p.oid = t.tgfoid,
LATERAL (
  SELECT bool_or(tgenabled <> 'D') AS enabled, bool_or(tgenabled IN ('A', 'R')) AS on_replicas,
    string_agg(format('ALTER TABLE ONLY %s %s TRIGGER %I', tgrelid::regclass,
        CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS'
          ELSE 'ENABLE REPLICA' END, tgname), '; ') FILTER (WHERE tgenabled <> 'O') AS enabling
  FROM pg_trigger
  WHERE tgname = t.tgname
    AND tgrelid IN (SELECT c.oid UNION SELECT part.relid FROM pg_partition_tree(c.oid) part)) copies
WHERE NOT t.tgisinternal AND t.tgparentid = 0 AND NOT starts_with(p.proname, 'idmill_migrate_')
ORDER BY 1, 2, 3

-- name: trigger_is_enabled
WITH {tree}
SELECT bool_and(EXISTS (
  SELECT FROM pg_trigger WHERE tgrelid = relid AND tgname = $2 AND tgenabled IN ('O', 'A')))
FROM tree

-- name: function_is_used
SELECT EXISTS (SELECT FROM pg_trigger WHERE tgfoid = to_regprocedure($1))

-- name: scratch
-- The statements that drop the checks and indexes whose names start with $2.
WITH {tree}
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', relid, conname)
FROM tree JOIN pg_constraint ON conrelid = relid
WHERE starts_with(conname, $2) AND coninhcount = 0
UNION ALL
SELECT format('DROP INDEX %s', indexrelid::regclass)
FROM tree JOIN pg_index ON indrelid = relid JOIN pg_class c ON c.oid = indexrelid
WHERE starts_with(c.relname, $2)

-- name: state_is_trusted
-- The state holds SQL that will be run, so only the owner of table $2 may have made it.
SELECT pg_has_role(state.relowner, parent.relowner, 'USAGE')
FROM pg_class state, pg_class parent
WHERE state.oid = to_regclass($1) AND parent.oid = $2::regclass

-- name: time_zone
SELECT name FROM pg_timezone_names WHERE lower(name) = lower($1)

-- name: name_parts
SELECT unnest(parse_ident($1))
