-- The session, its locks and the stored state. $1 is a table's qualified name.

-- name: session_settings
-- Those that this server has.
SELECT name, quote_literal(value)
FROM (VALUES
  ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
  ('idle_session_timeout', '0'), ('default_transaction_isolation', 'read committed'),
  ('standard_conforming_strings', 'on'), ('quote_all_identifiers', 'off'), ('jit', 'off'),
  ('cursor_tuple_fraction', '1'), ('default_tablespace', ''),
  -- A client that freezes or vanishes must not keep its locks.
  ('idle_in_transaction_session_timeout', '20s'), ('tcp_keepalives_idle', '30'),
  -- A policy that would hide rows becomes an error.
  ('row_security', 'off')) AS wanted (name, value)
WHERE current_setting(name, true) IS NOT NULL

-- name: user_path
-- The URL may be the new build's, so a published schema counts as the one that it stands for.
SELECT concat_ws(', ', 'pg_catalog', string_agg(quote_ident(name), ', ' ORDER BY place), 'pg_temp'),
  (array_agg(quote_ident(name) ORDER BY place))[1]
FROM (
  SELECT CASE listed WHEN 'idmill_next' THEN 'public' ELSE regexp_replace(listed, '^idmill_next_', '') END, min(place)
  FROM unnest(current_schemas(false)) WITH ORDINALITY AS path (listed, place)
  WHERE listed <> 'pg_catalog' GROUP BY 1) AS own (name, place)

-- name: tables_called
-- Those on the search path with one of {names}, that this role may alter.
SELECT n.nspname, c.relname
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relname IN ({names}) AND c.relkind IN ('r', 'p') AND c.oid >= 16384
  AND pg_table_is_visible(c.oid) AND pg_has_role(c.relowner, 'USAGE')
ORDER BY 1, 2

-- name: deadlock_timeout
SELECT setting FROM pg_settings WHERE name = 'deadlock_timeout'

-- name: lock_space
-- "idml" in ASCII.
1768189292

-- name: this_database
database = (SELECT oid FROM pg_database WHERE datname = current_database())

-- name: take_turn
SELECT pg_try_advisory_lock({lock_space}, coalesce(to_regclass($1)::oid::integer, 0))

-- name: turn_holder
SELECT pid FROM pg_locks
WHERE locktype = 'advisory' AND classid = {lock_space} AND objid = to_regclass($1) AND {this_database}

-- name: lock_holders
SELECT string_agg(DISTINCT pid::text, ', ')
FROM pg_locks
WHERE relation = $1::regclass AND granted AND pid <> pg_backend_pid() AND {this_database}

-- name: row_types
-- What the server compares when it plans a prepared statement again.
SELECT coalesce(string_agg(concat_ws(' ', name, attname, atttypid, atttypmod, attcollation), ', '
                           ORDER BY name, attnum), '')
FROM unnest(ARRAY[{names}]) AS name JOIN pg_attribute ON attrelid = to_regclass(name)
WHERE attnum > 0 AND NOT attisdropped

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

-- name: is_aurora
SELECT EXISTS (SELECT FROM pg_proc WHERE proname = 'aurora_version')

-- name: replicas
-- Whether their progress is hidden from this role; the server's place in its log and that of the
-- slowest replica; and the lag that they have reported.
SELECT coalesce(bool_or(state IS NULL), false), (pg_current_wal_lsn() - '0/0')::bigint,
  (min(replay_lsn) - '0/0')::bigint,
  coalesce(extract(epoch FROM max(replay_lag) FILTER (WHERE replay_lsn < pg_current_wal_lsn())), 0)
FROM pg_stat_replication

-- name: state_tables
SELECT n.nspname, c.relname,
  has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'r' AND c.relpersistence <> 't' AND starts_with(c.relname, 'idmill_migrate_')
  AND ARRAY(SELECT attname::text || ' ' || atttypid::regtype FROM pg_attribute
            WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum)
    = ARRAY['format integer', 'state jsonb']
ORDER BY 1, 2

-- name: state_is_trusted
-- The state holds SQL that will be run, so only the owner of table $2 may have made it.
SELECT pg_has_role(state.relowner, parent.relowner, 'USAGE')
FROM pg_class state, pg_class parent
WHERE state.oid = to_regclass($1) AND parent.oid = to_regclass($2)

-- name: keep_private
-- Default privileges may have opened the table to others, even to an anonymous role.
REVOKE ALL ON {private} FROM {strangers};
ALTER TABLE {private} OWNER TO {owner}

-- name: create_state
DROP TABLE IF EXISTS {private};
CREATE TABLE {private} (format integer PRIMARY KEY, state jsonb NOT NULL);
COMMENT ON TABLE {private} IS 'Where idmill db migrate stands. Do not edit.';
INSERT INTO {private} VALUES (0, 'null');
{keep_private}
