-- Tables that change type by ALTER TABLE, which writes every row anew.

-- name: rewritten_files
-- The files that a rewrite of $1 writes, the bytes that it reads, and its work for each row. An index
-- on an expression, or one that is no B-tree, takes longer to build.
WITH {tree}, stored AS (
  SELECT c.oid, reltoastrelid, (
    SELECT coalesce(sum(CASE WHEN amname <> 'btree' THEN 20 WHEN indexprs IS NOT NULL THEN 3 ELSE 1 END), 0)
    FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_am am ON am.oid = i.relam
    WHERE indrelid = c.oid) AS index_work
  FROM tree JOIN pg_class c ON c.oid = relid AND relkind = 'r')
SELECT coalesce(sum(CASE reltoastrelid WHEN 0 THEN 1 ELSE 3 END
    + (SELECT count(*) FROM pg_index WHERE indrelid = stored.oid)), 0)::bigint,
  coalesce(sum(pg_relation_size(oid) + coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0)), 0)::bigint,
  1 + coalesce(max(index_work), 0)::bigint
FROM stored

-- name: clock
(extract(epoch FROM clock_timestamp()) * 1000)::bigint

-- name: extend_deadline
-- Each table adds its {allowance}, but none gets more than {budget} beyond that. Both are in milliseconds.
SELECT set_config('idmill.deadline',
  (least(nullif(current_setting('idmill.deadline', true), '')::bigint, {clock} + {budget}) + {allowance})::text, true)

-- name: until_deadline
SELECT set_config('statement_timeout', greatest(current_setting('idmill.deadline')::bigint - {clock}, 1)::text, true)

-- name: statement_start
-- A regular expression for what stands before a statement, in a message or among a function's callers.
'(^|[;"\n]|\*/)\s*'

-- name: snapshot_guard_body
-- To a snapshot from before a rewrite, the table is empty. This function was made in the same
-- transaction, so such a snapshot does not see it in the catalog either. Under READ COMMITTED a query
-- takes a new snapshot once it is planned, except in COPY, EXECUTE, REFRESH and a function that is not volatile.
DECLARE
  callers text;
BEGIN
  IF EXISTS (SELECT FROM pg_proc WHERE oid = to_regprocedure({signature})) THEN
    RETURN true;
  END IF;
  GET DIAGNOSTICS callers = PG_CONTEXT;
  IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable')
      OR concat(current_query(), E'\n', callers) ~* ({statement_start} || '(copy|((create|explain)\M[^;]*\m)?execute|refresh)\s')
      OR EXISTS (
        SELECT FROM pg_proc p WHERE {users_function} AND provolatile <> 'v'
          AND (callers ~ ('[ ."]' || regexp_replace(proname, '\W', '.', 'g') || '[("]'))) THEN
    RAISE serialization_failure USING
      MESSAGE = 'could not serialize access to a table that was rewritten after this snapshot was taken',
      HINT = 'The transaction will succeed if retried.';
  END IF;
  RETURN true;
END

-- name: snapshot_guard
-- It is declared IMMUTABLE so that the planner calls it, for whoever plans a query of a watched table.
DROP FUNCTION IF EXISTS {guard}() CASCADE;
CREATE FUNCTION {guard}() RETURNS boolean LANGUAGE plpgsql IMMUTABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS {body};
GRANT EXECUTE ON FUNCTION {guard}() TO PUBLIC;
ALTER FUNCTION {guard}() OWNER TO {owner}

-- name: watch_snapshots
CREATE STATISTICS {statistics} ON ({guard}()) FROM {leaf}

-- name: function_exists
SELECT to_regprocedure($1) IS NOT NULL

-- name: give_way_to_copies_body
-- COPY of a whole table is not planned, so the guard cannot stop it. pg_dump and a subscriber's first
-- copy take their snapshot before their locks. Another role's query may be hidden, so any that psql
-- has queued counts as a COPY.
BEGIN
  PERFORM pg_stat_clear_snapshot();
  IF EXISTS (
      SELECT FROM pg_stat_activity
      WHERE datname = current_database() AND (application_name ~ '^pg_dump$|^pg_\d+_sync_'
        OR ((query ~* ({statement_start} || 'copy\s') OR (state IS NULL AND application_name = 'psql'))
          AND pid IN (SELECT pid FROM pg_locks WHERE NOT granted AND mode = 'AccessShareLock')
          AND pg_backend_pid() = ANY (pg_blocking_pids(pid))))) THEN
    RAISE lock_not_available USING MESSAGE = 'a dump is under way, and would find the tables empty';
  END IF;
END

-- name: rewrite_fit_proof
SELECT format('%s does not fit %s in %s, such as %s', {name}, {type_name}, {rows_counted}, sample), true
FROM (SELECT count(*), max(c.{old}::text) FROM {child} c
      WHERE c.{old} NOT BETWEEN -1 - {largest} AND {largest}) counted (n, sample)
WHERE n > 0
