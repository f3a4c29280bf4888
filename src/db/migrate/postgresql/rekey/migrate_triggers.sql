-- The triggers that keep integers and UUIDs in step.
--
-- Triggers fire in the order of their names. "~" sorts after the user's triggers, so ours see the
-- final row, and "IDMILL" sorts before "RI_", so ours mend a link before its foreign key checks it.
--
-- The server parses a WHEN again for every statement, at a cost that can pass that of the function.
-- So INSERT has triggers of its own, whose conditions are as short as can be.

-- name: function
CREATE OR REPLACE FUNCTION {function}() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = {path} AS {body};
REVOKE ALL ON FUNCTION {function}() FROM {strangers};
ALTER FUNCTION {function}() OWNER TO {owner}

-- name: not_backfilling
coalesce(current_setting('idmill.backfill', true), '') = ''

-- name: v7_at
{v7_at_as_text}::uuid

-- name: v7_at_as_text
-- A v4's text from its 16th character on is the 74 random bits and the variant that a v7 needs.
(lpad(to_hex({millisecond}), 12, '0') || '7' || substr(gen_random_uuid()::text, 16))

-- name: increasing_v7
{increasing_v7_as_text}::uuid

-- name: increasing_v7_as_text
-- The 12 bits after the time count parts of a millisecond. A setting remembers the last count, so
-- each id of a connection is greater than the one before.
(overlay(lpad(to_hex(set_config('idmill.last_tick', greatest(
    floor(extract(epoch FROM clock_timestamp()) * 4096000)::bigint,
    nullif(current_setting('idmill.last_tick', true), '')::bigint + 1)::text, false)::bigint), 15, '0')
  PLACING '7' FROM 13 FOR 0) || substr(gen_random_uuid()::text, 20))

-- name: millisecond_of
floor(extract(epoch FROM {time}) * 1000)::bigint

-- name: time_fits
{time} BETWEEN timestamptz '1970-01-01 00:00Z' AND timestamptz '10889-08-02 05:31:50.655999Z'

-- name: negative_filler
-- What a NOT NULL integer holds until the parent of its twin arrives. It is the same for the same
-- parent, so that unique constraints behave.
(-1 - (uuid_hash_extended(NEW.{twin}, 0) & {largest}))

-- name: mint_body
BEGIN
  IF TG_OP = 'INSERT' AND NEW.{id} IS NULL THEN
    NEW.{id} := set_config({minted} || pg_trigger_depth(), {new_id_as_text}, true)::uuid;
    {note_insert};
    RETURN NEW;
  ELSIF TG_OP = 'INSERT' THEN
    {note_adopted};
    RETURN NEW;
  END IF;
  IF NEW.{key} <> OLD.{key} THEN
    {note_update};
  END IF;
  -- An upsert that gave no id would set the one just made for the row that was not inserted.
  IF NEW.{id} IS NULL OR NEW.{id} = nullif(current_setting({minted} || pg_trigger_depth(), true), '')::uuid THEN
    NEW.{id} := coalesce(OLD.{id}, {late_id});
  ELSIF {frozen} AND NEW.{id} <> OLD.{id} THEN
    RAISE integrity_constraint_violation USING MESSAGE = {frozen_message};
  END IF;
  RETURN NEW;
END

-- name: names_time
(NEW.{created_at} IS NULL) IS NOT UNKNOWN

-- name: mint_trigger
-- Naming the columns stops anyone from dropping one that the function reads. The old build fills an
-- adopted twin too, so there every INSERT is looked at.
CREATE TRIGGER {mint_insert_trigger} BEFORE INSERT ON {parent} FOR EACH ROW
WHEN ((NEW.{id} IS NULL){or_adopted}{and_names_time})
EXECUTE FUNCTION {mint}();
CREATE TRIGGER {mint_trigger} BEFORE UPDATE ON {parent} FOR EACH ROW
WHEN ({not_backfilling} AND (NEW.{id} IS NULL) IS NOT UNKNOWN{and_names_time})
EXECUTE FUNCTION {mint}()

-- name: other_types
-- Of a polymorphic link. The twin must not outlast its row's type.
  IF NEW.{type}::text IS DISTINCT FROM {type_value} THEN
    IF TG_OP = 'UPDATE' AND OLD.{type}::text = {type_value}
        AND (NEW.{type}::text IN ({followed_types})) IS NOT TRUE THEN
      NEW.{twin} := nullif(NEW.{twin}, OLD.{twin});
    END IF;
    RETURN NEW;
  END IF;

-- name: default_gives_way
  IF TG_OP = 'INSERT' AND NEW.{twin} IS NOT NULL AND NEW.{old} = {default} THEN
    NEW.{old} := NULL;
  END IF;

-- name: retyped
(NEW.{type} IS DISTINCT FROM OLD.{type} AND NEW.{twin} IS NOT DISTINCT FROM OLD.{twin})

-- name: first_setting
-- What first_update_trigger saw: the row's place, and the twin that the statement gave it.
{link_setting} || '_first' || pg_trigger_depth()

-- name: sync_body
#variable_conflict use_variable
DECLARE
  parent_id uuid;
  given_key bigint;
  given_id uuid;
BEGIN
  -- The usual case, in the fewest steps.
  IF NEW.{twin} IS NULL AND TG_OP = 'INSERT'{and_our_type} THEN
    {note_insert};
    SELECT p.{id} INTO NEW.{twin} FROM {parent} p WHERE p.{key} = NEW.{old} FOR KEY SHARE;
    IF FOUND THEN
      RETURN NEW;
    END IF;
  END IF;
  IF TG_ARGV[0] = 'named' THEN
    -- The statement names both halves, and sets one to NULL beside the other's present value.
    IF NEW.{old} IS NULL THEN
      {raise_disagreement};
    END IF;
    NEW.{twin} := OLD.{twin};
    RETURN NEW;
  END IF;{other_types}{defaulted}

  -- Of a pair that an UPDATE half changes, the changed half counts.
  IF TG_OP = 'UPDATE' THEN
    IF TG_ARGV[0] = 'first' THEN
      PERFORM set_config({first_setting}, concat(TG_RELID, OLD.ctid, NEW.{twin}), true);
    ELSIF starts_with(current_setting({first_setting}, true), concat(TG_RELID, OLD.ctid)) THEN
      -- The user's triggers got a pair that agreed. If they changed one half, that half counts.
      given_id := nullif(split_part(current_setting({first_setting}), ')', 2), '');
      SELECT p.{key} INTO given_key FROM {parent} p WHERE p.{id} = given_id;
      IF (FOUND OR given_id IS NULL)
          AND (NEW.{old} IS DISTINCT FROM given_key) <> (NEW.{twin} IS DISTINCT FROM given_id) THEN
        IF NEW.{old} IS DISTINCT FROM given_key THEN
          NEW.{twin} := OLD.{twin};
        ELSE
          NEW.{old} := OLD.{old};
        END IF;
      END IF;
    END IF;
    IF NEW.{old} IS DISTINCT FROM OLD.{old}{or_retyped} THEN
      NEW.{twin} := nullif(NEW.{twin}, OLD.{twin});
      IF NEW.{twin} IS NULL THEN
        {note_update};
      END IF;
    ELSIF NEW.{twin} IS NOT DISTINCT FROM OLD.{twin} OR (NEW.{twin} IS NULL AND NOT {uuid_writes}) THEN
      -- Until UUIDs may be written, a NULL twin is a row read before its backfill and saved whole.
      NEW.{twin} := coalesce(OLD.{twin}, (SELECT p.{id} FROM {parent} p WHERE p.{key} = NEW.{old}));
      RETURN NEW;
    ELSIF NOT EXISTS (SELECT FROM {parent} p WHERE p.{key} = NEW.{old} AND p.{id} = NEW.{twin}) THEN
      NEW.{old} := NULL;
    END IF;
  END IF;

  IF NEW.{old} IS NOT NULL AND NEW.{old} IS DISTINCT FROM {filler} THEN
    SELECT p.{id} INTO parent_id FROM {parent} p WHERE p.{key} = NEW.{old} FOR KEY SHARE;
    IF FOUND THEN
      IF NEW.{twin} IS NOT NULL AND NEW.{twin} IS DISTINCT FROM parent_id THEN
        {raise_disagreement};
      END IF;
      NEW.{twin} := parent_id;
      RETURN NEW;
    END IF;
  ELSIF NEW.{twin} IS NOT NULL THEN
    SELECT p.{key} INTO NEW.{old} FROM {parent} p WHERE p.{id} = NEW.{twin} FOR KEY SHARE;
    IF FOUND THEN
      RETURN NEW;
    END IF;
    NEW.{old} := {filler};
  ELSE
    RETURN NEW;
  END IF;

  -- The parent may yet arrive. This turns on the AFTER triggers for the rest of the transaction.
  -- Those of state format 1 share the second setting.
  PERFORM set_config({link_setting}, 'on', true), set_config('idmill.unsettled', 'on', true);
  RETURN NEW;
END

-- name: raise_disagreement
RAISE foreign_key_violation USING MESSAGE = {disagreement}, DETAIL = format('They are %s and %s.', NEW.{old}, NEW.{twin})

-- name: this_row
c.tableoid = TG_RELID AND c.ctid = NEW.ctid

-- name: settle_body
#variable_conflict use_variable
DECLARE
  last_chance boolean := TG_ARGV[0] = 'last';
  parent_key bigint;
  parent_id uuid;
BEGIN
  -- A row that has changed since is settled by its later version.
  IF NOT EXISTS (SELECT FROM {child} c WHERE {this_row} AND {is_ours}) THEN
    RETURN NULL;
  END IF;

  SELECT p.{id} INTO parent_id FROM {parent} p WHERE p.{key} = NEW.{old};
  IF NEW.{twin} IS NULL AND parent_id IS NOT NULL THEN
    UPDATE {child} c SET {twin} = parent_id WHERE {this_row};
  END IF;
  IF NEW.{twin} IS NULL OR NEW.{twin} = parent_id THEN
    RETURN NULL;
  END IF;

  SELECT p.{key} INTO parent_key FROM {parent} p WHERE p.{id} = NEW.{twin};
  IF NEW.{old} IS NULL OR NEW.{old} = {filler} THEN
    IF parent_key IS NOT NULL THEN
      UPDATE {child} c SET {old} = parent_key WHERE {this_row};
    END IF;
    IF last_chance AND NOT FOUND THEN
      RAISE foreign_key_violation USING MESSAGE = {no_parent}, DETAIL = format('It is %s.', NEW.{twin});
    END IF;
  ELSIF last_chance AND (parent_key IS NOT NULL OR parent_id IS NOT NULL) THEN
    {raise_disagreement};
  END IF;
  RETURN NULL;
END

-- name: has_either
-- Naming the pair makes DROP COLUMN CASCADE take the trigger too, which would fail without it.
(NEW.{old} IS NOT NULL OR NEW.{twin} IS NOT NULL)

-- name: unsettled
-- Each link has a setting of its own, so one whose column was dropped leaves no trigger that fires.
current_setting({link_setting}, true) = 'on'

-- name: link_triggers
CREATE TRIGGER {sync_insert_trigger} BEFORE INSERT ON {child} FOR EACH ROW WHEN ({has_either})
EXECUTE FUNCTION {sync}();
CREATE TRIGGER {sync_trigger} BEFORE UPDATE ON {child} FOR EACH ROW
WHEN ({not_backfilling} AND {has_either})
EXECUTE FUNCTION {sync}();
CREATE CONSTRAINT TRIGGER {early_trigger} AFTER INSERT OR UPDATE ON {child} {timing}
FOR EACH ROW WHEN ({unsettled})
EXECUTE FUNCTION {settle}({early_chance})

-- name: integer_named_trigger
-- Only UPDATE OF can tell that a statement names a column. A model that maps both halves, and was
-- created by the integer, sends that again with a NULL twin at its second save. The link stays.
CREATE OR REPLACE TRIGGER {trigger} BEFORE UPDATE OF {old} ON {child} FOR EACH ROW
WHEN (NEW.{twin} IS NULL AND OLD.{twin} IS NOT NULL AND NEW.{old} = OLD.{old})
EXECUTE FUNCTION {sync}('named')

-- name: twin_named_trigger
-- A NULL integer beside the present twin may be such a second save, or old code that means to unlink.
CREATE OR REPLACE TRIGGER {trigger} BEFORE UPDATE OF {twin} ON {child} FOR EACH ROW
WHEN (NEW.{old} IS NULL AND OLD.{old} IS NOT NULL AND NEW.{twin} = OLD.{twin})
EXECUTE FUNCTION {sync}('named')

-- name: first_insert_trigger
-- The user's BEFORE triggers may read the integer, so these two fill it first.
CREATE OR REPLACE TRIGGER {trigger} BEFORE INSERT ON {child} FOR EACH ROW WHEN (NEW.{twin} IS NOT NULL)
EXECUTE FUNCTION {sync}()

-- name: first_update_trigger
CREATE OR REPLACE TRIGGER {trigger} BEFORE UPDATE OF {twin} ON {child} FOR EACH ROW
WHEN ({not_backfilling} AND NEW.{twin} IS DISTINCT FROM OLD.{twin} AND NEW.{old} IS NOT DISTINCT FROM OLD.{old})
EXECUTE FUNCTION {sync}('first')

-- name: late_link_trigger
-- For a foreign key that a transaction may defer by name, which does not defer the early trigger.
CREATE CONSTRAINT TRIGGER {late_trigger} AFTER INSERT OR UPDATE ON {child} DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN ({unsettled})
EXECUTE FUNCTION {settle}('last')

-- name: relink_body
#variable_conflict use_variable
DECLARE
  heir_key bigint;
  heir_id uuid;
BEGIN
  -- A parent that was replaced by a row with one of its two keys hands its children over.
  IF TG_OP = 'DELETE' AND {uuid_writes} THEN
    SELECT p.{key}, p.{id} INTO heir_key, heir_id FROM {parent} p WHERE p.{id} = OLD.{id};
  END IF;
  IF heir_key IS NULL THEN
    SELECT p.{key}, p.{id} INTO heir_key, heir_id FROM {parent} p WHERE p.{key} = OLD.{key};
  END IF;
  IF heir_key <> OLD.{key} OR heir_id <> OLD.{id} THEN
{handovers}  END IF;
  RETURN NULL;
END

-- name: handover
    UPDATE {child} c SET {old} = heir_key, {twin} = heir_id
    WHERE c.{old} = OLD.{key} AND c.{twin} = OLD.{id} AND {is_ours};

-- name: relink_trigger
CREATE CONSTRAINT TRIGGER {relink_trigger} AFTER DELETE OR UPDATE OF {key} ON {parent} {timing}
FOR EACH ROW EXECUTE FUNCTION {relink}()

-- name: remember_body
BEGIN
  IF TG_OP = 'INSERT' OR NEW.{key} <> OLD.{key} OR NEW.{id} <> OLD.{id} THEN
    INSERT INTO {map} VALUES (NEW.{key}, NEW.{id})
    ON CONFLICT ON CONSTRAINT {map_key} DO UPDATE SET {map_id} = excluded.{map_id};
  END IF;
  RETURN NULL;
END

-- name: create_map
CREATE TABLE {map} ({key} {key_type} CONSTRAINT {map_key} PRIMARY KEY, {map_id} uuid NOT NULL);
{keep_private};
CREATE TRIGGER {remember_trigger} AFTER INSERT OR UPDATE ON {parent}
FOR EACH ROW EXECUTE FUNCTION {remember}()
