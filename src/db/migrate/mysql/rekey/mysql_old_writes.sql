-- The record of writes by integers alone. A trigger can write only in its statement's transaction, and
-- MySQL ignores SKIP LOCKED there. So each connection writes a row of its own. A named lock cannot guard
-- a shared row: a connection that holds one gets error 1213 where it would back off from an ALTER TABLE.

-- name: own_slot
-- An insert that is rolled back with its statement locks a gap. So a clock starts with rows that part
-- it into 256 gaps, and connections with neighbouring ids insert into different ones.
CONNECTION_ID() % 256 * 256 + CONNECTION_ID() DIV 256 % 256

-- name: clock_rows
-- No connection has slot -1, so that row shows that the clock was started.
WITH RECURSIVE slots (slot) AS (SELECT -1 UNION ALL SELECT slot + 256 FROM slots WHERE slot < 65535)
SELECT clock, slot, written FROM ({clocks}) AS clocks CROSS JOIN slots

-- name: create_clocks
CREATE TABLE {record} (
  clock CHAR(12) CHARACTER SET ascii NOT NULL,
  slot INT NOT NULL,
  written BIGINT NOT NULL,
  PRIMARY KEY (clock, slot)
) ENGINE = InnoDB COMMENT 'When idmill db migrate last saw writes by integers alone. Do not edit.'
{clock_rows}

-- name: add_clocks
INSERT IGNORE INTO {record} {clock_rows}

-- name: has_clock
SELECT EXISTS (SELECT 1 FROM {record} WHERE clock = {clock} AND slot = -1)

-- name: clock_values
SELECT clock, IF(MAX(written) > 0, MAX(written), MIN(written)) FROM {record}
GROUP BY clock HAVING MIN(slot) = -1

-- name: is_due
-- A connection notes its first three writes of each second: a single note would be lost with a
-- transaction that is rolled back and retried. The variable holds the second, and below it that count.
NOT {counter} <=> UNIX_TIMESTAMP() * 4 + 3

-- name: note_write
  BEGIN
    DECLARE idmill_clock CHAR(12) CHARACTER SET ascii DEFAULT {clock};
    DECLARE idmill_slot INT DEFAULT {own_slot};
    -- The write goes on without the record, or if a prepared XA transaction has the row.
    DECLARE EXIT HANDLER FOR 1146, 1205 BEGIN END;
    SET {counter} = IF({counter} DIV 4 <=> UNIX_TIMESTAMP(), {counter} + 1, UNIX_TIMESTAMP() * 4 + 1);{reconsider}
    -- The insert comes first, because an update that finds no row locks a gap.
    BEGIN
      DECLARE EXIT HANDLER FOR 1062
        {unisolated}UPDATE {record} r SET r.written = UNIX_TIMESTAMP()
        WHERE r.clock = idmill_clock AND r.slot = idmill_slot;
      {unisolated}INSERT INTO {record} VALUES (idmill_clock, idmill_slot, UNIX_TIMESTAMP());
    END;
  END;

-- name: without_snapshot_isolation
-- As find_unisolated: another connection may have written the slot after this transaction's snapshot.
SET STATEMENT innodb_snapshot_isolation = OFF FOR

-- name: note_inserted_link
IF {is_due} AND NEW.{old} <> IFNULL({default}, 0) THEN
{note_write}
END IF;

-- name: note_updated_link
IF NOT NEW.{old} <=> OLD.{old} AND {is_ours} AND {is_due}
    AND (NEW.{twin} <=> OLD.{twin} OR (NEW.{old} <> IFNULL({default}, 0) AND IFNULL(NEW.{twin} = {nil}, TRUE))) THEN
{note_write}
END IF;

-- name: note_new_parent
IF {is_due} THEN
{note_write}
END IF;

-- name: note_updated_key
IF NEW.{key} <> OLD.{key} AND {is_due} THEN
{note_write}
END IF;

-- name: returns_integer
-- MariaDB's INSERT can return the key. Reading the statement is slow, so the answer holds for ten seconds.
    IF idmill_clock = {keyless_clock} THEN
      IF NOT {counter}_read <=> UNIX_TIMESTAMP() DIV 10 THEN
        BEGIN
          DECLARE idmill_matches BOOL;
          DECLARE CONTINUE HANDLER FOR SQLWARNING, SQLEXCEPTION BEGIN END;
          SET idmill_matches = (SELECT CONVERT(INFO USING utf8mb4) REGEXP {returning_pattern}
            FROM information_schema.PROCESSLIST WHERE ID = CONNECTION_ID());
          SET {counter}_read = UNIX_TIMESTAMP() DIV 10, {counter}_returns = idmill_matches;
        END;
      END IF;
      SET idmill_clock = IF({counter}_returns, {integers_clock}, idmill_clock);
    END IF;
