-- The bodies of the triggers. A twin is empty when it is NULL, the nil UUID or its placeholder.

-- name: placeholder
-- A NOT NULL twin with no parent holds its integer, so that it is as unique as that is.
-- Outside strict mode, a NULL integer becomes 0 after the triggers.
UNHEX(LPAD(HEX(IFNULL({row}.{old}, 0)), 32, '0'))

-- name: is_empty
IFNULL({row}.{twin} IN ({nil}, {placeholder}), TRUE)

-- name: default_mark
-- "idmill", and a version that no UUID has.
69646D696C6C0000

-- name: distinct_default
UNHEX(CONVERT(CONCAT('{default_mark}', HEX(RANDOM_BYTES(8))) USING ascii))

-- name: has_distinct_default
EXISTS ({column_exists} AND COLUMN_DEFAULT LIKE '%{default_mark}%')

-- name: clear_default
IF HEX(NEW.{twin}) LIKE '{default_mark}%' THEN
  SET NEW.{twin} = {nil};
END IF;

-- name: watch_settings
-- MySQL cuts a statement's text off at a character beyond utf8mb3, which in strict mode is an error.
SET SESSION sql_mode = ''

-- name: statement_matches
-- A trigger can see its statement only from an expression. MySQL 9 fails on a text with a character
-- beyond utf8mb3. That counts as a match: a wrong match ends in an error, and a wrong miss in harm.
BEGIN
  DECLARE CONTINUE HANDLER FOR SQLWARNING BEGIN END;
  DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SET idmill_matches = TRUE;
  SET idmill_matches = (SELECT CONVERT(INFO USING utf8mb4) REGEXP idmill_pattern
    FROM information_schema.PROCESSLIST WHERE ID = CONNECTION_ID());
END;

-- name: this_statement
CONCAT({table_digest}, UTC_TIMESTAMP(6))

-- name: watch_insert
-- Tells `mint`, once for each statement, that this one is no REPLACE.
IF {is_numbered} AND NOT @idmill_watched <=> {this_statement}
    AND IFNULL(NEW.{id} = {nil} OR HEX(NEW.{id}) LIKE '{default_mark}%', TRUE) THEN
  BEGIN
    DECLARE idmill_matches BOOL;
    DECLARE idmill_pattern VARCHAR(200) CHARACTER SET utf8mb4 DEFAULT '(?is)^\\s*(?>/\\*.*?\\*/\\s*)*INSERT\\b';
{statement_matches}
    SET @idmill_watched = {this_statement}, @idmill_inserting = IF(idmill_matches, {this_statement}, NULL);
  END;
END IF

-- name: watch_replace
-- A row that REPLACE deletes must come back with both of its keys.
IF @idmill_offer = {this_statement} AND OLD.{id} <> {nil} THEN
  IF OLD.{key} = @idmill_key AND UNHEX(HEX(OLD.{id})) <> UNHEX(@idmill_id) THEN
    {signal} {fixed_id};
  ELSEIF {has_loose_links} AND NOT OLD.{key} <=> @idmill_key AND UNHEX(HEX(OLD.{id})) = UNHEX(@idmill_id) THEN
    {signal} {half_replaced};
  END IF;
END IF

-- name: watch_link
-- A NULL in one half unlinks the row. But if the statement also gives the other half its present
-- value, it may be the second save of a model that never read what the trigger filled in.
IF {is_ours} AND {same_type} AND OLD.{old} IS NOT NULL AND OLD.{twin} <> {nil}
    AND ((NEW.{old} = OLD.{old} AND IFNULL(NEW.{twin} = {nil}, TRUE))
      OR (NEW.{old} IS NULL AND NEW.{twin} = OLD.{twin})) THEN
  BEGIN
    DECLARE idmill_matches BOOL;
    DECLARE idmill_pattern VARCHAR(200) CHARACTER SET utf8mb4
      DEFAULT IF(NEW.{old} IS NULL, {sets_twin}, {sets_old});
{statement_matches}
    IF idmill_matches THEN
      {signal} {half_null};
    END IF;
  END;
END IF;

-- name: hold
-- This never runs, but every write takes its metadata locks at its start. A transaction then has
-- them all or none, and cannot deadlock with an ALTER TABLE by asking for another later.
IF FALSE THEN
{locks}
END IF

-- name: hold_table
  DO (SELECT 1 FROM {table} LIMIT 1 FOR UPDATE);

-- name: mint
-- REPLACE leaves a row its id. A locking read would let inserts deadlock over gaps. This one starts
-- the transaction's snapshot, so an INSERT goes without: it may be an upsert that is about to wait
-- for a lock, and what is read after that must be fresh.
IF IFNULL(NEW.{id} = {nil}, TRUE) THEN
  IF {is_numbered} THEN
    BEGIN
      DECLARE idmill_kept {type};
      DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
      IF NOT @idmill_inserting <=> {this_statement} THEN
        SELECT c.{id} INTO idmill_kept FROM {parent} c WHERE c.{key} = NEW.{key} AND NOT {unfilled};
      END IF;
      SET NEW.{id} = IFNULL(idmill_kept, {new_id});
    END;
    {remember_offer};
  ELSE
    SET NEW.{id} = {new_id};
  END IF;
  SET @idmill_minted = HEX(NEW.{id});
{note}
ELSEIF {is_numbered} OR NOT UNHEX(HEX(NEW.{id})) <=> UNHEX(@idmill_minted) THEN
  {remember_offer};
END IF;

-- name: remember_offer
SET @idmill_offer = {this_statement}, @idmill_key = NEW.{key}, @idmill_id = HEX(NEW.{id})

-- name: keep_id
-- An upsert offers the id that was made for the row that it could not insert.
IF NOT NEW.{id} <=> OLD.{id} THEN
  IF IFNULL(NEW.{id} = {nil}, TRUE) OR UNHEX(HEX(NEW.{id})) = UNHEX(@idmill_minted) THEN
    SET NEW.{id} = OLD.{id};
  ELSEIF OLD.{id} <> {nil} THEN
    {signal} {fixed_id};
  END IF;
END IF;

-- name: signal
SIGNAL SQLSTATE '23000' SET MYSQL_ERRNO = 1452, MESSAGE_TEXT =

-- name: parents_key
-- A locking read sees a parent that is newer than the transaction's snapshot.
IF({is_own_id}, NULLIF(NEW.{own_key}, 0),
  (SELECT p.{key} FROM {parent} p WHERE p.{id} = NEW.{twin} LOCK IN SHARE MODE))

-- name: parents_id
IF({is_own_key}, NEW.{own_id},
  (SELECT p.{id} FROM {parent} p WHERE p.{key} = NEW.{old} LOCK IN SHARE MODE))

-- name: find
SET idmill_found = {sought};

-- name: find_unisolated
-- Under MariaDB's snapshot isolation, locking a parent that has changed since the snapshot is error
-- 1020. InnoDB reads the setting when a statement opens a table, so the second one restores it.
SET STATEMENT innodb_snapshot_isolation = OFF FOR SELECT {sought} INTO idmill_found;
DO (SELECT 1 FROM {parent} LIMIT 0);

-- name: take_integer
BEGIN
  DECLARE idmill_found {key_type};
  {find_key}
  SET NEW.{old} = idmill_found;
END;
IF NEW.{old} IS NULL THEN
  {signal} {no_parent};
END IF;

-- name: refuse_twin_alone
{signal} {too_early};

-- name: has_twin_alone
(NEW.{old} IS NULL OR NEW.{old} IN ({default}, {filler}))
  AND NEW.{twin} <> {nil} AND NOT NEW.{twin} <=> {placeholder}

-- name: complete_pair
IF {has_twin_alone} THEN
  {twin_alone}
ELSEIF NEW.{old} IS NULL THEN
  SET NEW.{twin} = {empty};
ELSE
  BEGIN
    DECLARE idmill_found {type};
    {find_id}
    IF IFNULL(idmill_found = {nil}, TRUE) THEN
      SET NEW.{twin} = IFNULL(NEW.{twin}, {empty});
    ELSEIF NEW.{twin} <> idmill_found AND NOT {is_empty} THEN
      {signal} {disagreement};
    ELSE
      SET NEW.{twin} = idmill_found;
    END IF;
  END;
END IF;

-- name: insert_link
-- The usual case comes first, in the fewest steps.
IF NEW.{old} IS NOT NULL AND IFNULL(NEW.{twin} = {nil}, TRUE) AND {is_ours} THEN
{note_inserted_link}
  BEGIN
    DECLARE idmill_found {type};
    {find_id}
    SET NEW.{twin} = IF(idmill_found <> {nil}, idmill_found, IFNULL(NEW.{twin}, {empty}));
  END;
{else_if_ours}
{complete_pair}
END IF;

-- name: update_link
-- The half that the statement left alone follows the other.
IF NOT (NEW.{old} <=> OLD.{old} AND NEW.{twin} <=> OLD.{twin} AND {same_type}) THEN
  IF {is_ours} THEN
    IF NEW.{twin} <=> OLD.{twin} THEN
      SET NEW.{twin} = {empty};
    ELSEIF NEW.{old} <=> OLD.{old} AND (NOT {is_empty}
        OR (IFNULL(NEW.{twin} = {nil}, TRUE) AND {same_type} AND {uuid_writes})) THEN
      SET NEW.{old} = {default};
    END IF;
{complete_pair}
  ELSEIF {was_ours} AND NEW.{twin} <=> OLD.{twin} THEN
    SET NEW.{twin} = {empty};
  END IF;
END IF;

-- name: insert_placeholder
IF NEW.{twin} = {nil} THEN
  SET NEW.{twin} = {placeholder};
END IF;

-- name: update_placeholder
IF NOT (NEW.{old} <=> OLD.{old} AND {same_type})
    AND NEW.{twin} IN ({nil}, UNHEX(LPAD(HEX(OLD.{old}), 32, '0'))) THEN
  SET NEW.{twin} = {placeholder};
END IF;

-- name: early_insert_link
-- The user's own triggers may read the integer.
IF {is_ours} AND {has_twin_alone} THEN
{take_integer}
END IF;

-- name: early_update_link
IF {is_ours} AND NEW.{old} <=> OLD.{old} AND NOT NEW.{twin} <=> OLD.{twin} THEN
  IF NOT {is_empty} THEN
{take_integer}
  ELSEIF IFNULL(NEW.{twin} = {nil}, TRUE) THEN
    SET NEW.{old} = {default};
  END IF;
END IF;

-- name: fill_own_link
-- MySQL lets no UPDATE read its own table in a subquery. This read locks nothing.
IF NEW.{old} IS NULL THEN
  SET NEW.{twin} = {empty};
ELSEIF {is_ours} THEN
  BEGIN
    DECLARE idmill_found {type};
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
    SELECT p.{id} INTO idmill_found FROM {parent} p WHERE p.{key} = NEW.{old} AND p.{id} <> {nil};
    SET NEW.{twin} = IFNULL(idmill_found, NEW.{twin});
  END;
END IF;

-- name: remember
REPLACE INTO {map} VALUES (NEW.{key}, NEW.{id})

-- name: remember_change
IF NEW.{key} <> OLD.{key} THEN {remember}; END IF
