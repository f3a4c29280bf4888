-- The record of writes by integers alone. Each clock is a sequence, because setval() locks no row,
-- causes no serialization failure, outlasts a rollback, and is not published to subscribers.

-- name: this_second
floor(date_part('epoch', clock_timestamp()))

-- name: create_clock
DROP SEQUENCE IF EXISTS {private};
CREATE SEQUENCE {private} MINVALUE -9223372036854775807;
COMMENT ON SEQUENCE {private} IS {purpose};
SELECT setval({sequence}, {start});
{keep_private}

-- name: clocks
-- The present second; then the name, value and owner of each sequence of the schema $1 that is named like $2.
SELECT {this_second}::bigint, sequencename, last_value, sequenceowner
FROM (SELECT) AS one_row LEFT JOIN pg_sequences
  ON schemaname = $1 AND length(sequencename) = length($2::text) AND starts_with(sequencename, left($2::text, -12))

-- name: is_new_second
-- A connection notes at most one write a second. All others cost only this.
current_setting({noted}, true) IS DISTINCT FROM {this_second}::text

-- name: begin_note
PERFORM set_config({noted}, {this_second}::text, false)

-- name: clock_is_gone
-- The write goes on. The next step finds that the clock is missing, and starts it again.
EXCEPTION WHEN undefined_table OR invalid_schema_name OR insufficient_privilege THEN NULL

-- name: note_integers
IF {is_new_second} THEN
      IF {counts} THEN
        {begin_note};
        BEGIN
          PERFORM setval({integers_clock}, {this_second}::bigint);
        {clock_is_gone};
        END;
      END IF;
    END IF

-- name: is_direct
-- Not a write by a cascade or by another trigger, which the new build can cause too.
pg_trigger_depth() = 1

-- name: note_new_parent
-- The row has no UUID, or an adopted one. That alone does not show which build wrote it. An ORM of the
-- old build may list the twin too, with a NULL, so the use of the integer is looked for first.
IF {is_new_second} THEN
        {begin_note};
        DECLARE
          given boolean := {never_numbered};
        BEGIN
          BEGIN
            given := given OR NEW.{key} <> currval(pg_get_serial_sequence(TG_RELID::regclass::text, {key_name}));
          EXCEPTION WHEN object_not_in_prerequisite_state THEN
            given := true;
          END;
          IF given THEN
            PERFORM setval({integers_clock}, {this_second}::bigint);
          ELSIF {is_through_view} THEN
            NULL;
          ELSIF current_query() ~* {by_old_build} THEN
            PERFORM setval({integers_clock}, {this_second}::bigint);
          ELSIF {may_be_either} THEN
            PERFORM setval({keyless_clock}, {this_second}::bigint);
          END IF;
        {clock_is_gone};
        END;
      END IF

-- name: names_no_twin
(current_query() ~* {twin_pattern}) IS NOT TRUE

-- name: uses_view
-- This function has a search path of its own, so only the locks show that the statement went through the
-- published view. Reading them is slow, so a connection that has done so is trusted for ten seconds.
(CASE WHEN to_regclass({view}) IS NULL THEN false
            WHEN current_setting('idmill.uses_views', true) = ({this_second}::bigint / 10)::text THEN true
            WHEN EXISTS (SELECT FROM pg_locks l WHERE l.pid = pg_backend_pid() AND l.relation = to_regclass({view}))
            THEN set_config('idmill.uses_views', ({this_second}::bigint / 10)::text, false) IS NOT NULL END)
