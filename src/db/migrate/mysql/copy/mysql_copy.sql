-- Rebuilding tables by copy. `c` is the row at hand, and `o` its like on the other side.

-- name: create_notes
CREATE TABLE {notes} (
  subject VARBINARY(16) NOT NULL,
  name VARBINARY(255) NOT NULL,
  value LONGBLOB NOT NULL,
  PRIMARY KEY (subject, name)
) ENGINE = InnoDB

-- name: create_faults
CREATE TABLE {faults} (id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY) ENGINE = InnoDB

-- name: create_side
CREATE SQL SECURITY INVOKER VIEW {view} AS SELECT {side} AS side

-- name: seal
CREATE TRIGGER {seal} BEFORE INSERT ON {faults} FOR EACH ROW SIGNAL SQLSTATE '45000'
SET MESSAGE_TEXT = 'idmill: this write does not fit the copy that is about to replace the table'

-- name: copy_mode
-- A value that is stored already must be copied as it is, whatever mode let it in.
sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'

-- name: copy_settings
SET SESSION {copy_mode}, foreign_key_checks = 0

-- name: unmirrored
-- The errors and warnings that say that the two sides differ: NULL, a missing column or table, a
-- duplicate, a foreign key, a value out of range, a check. Any other fails the write.
1048, 1054, 1062, 1146, 1216, 1217, 1264, 1451, 1452, 1761, 1762, 3819, 4025

-- name: mirror
BEGIN
  DECLARE CONTINUE HANDLER FOR {unmirrored} {on_fault};
  IF (SELECT side FROM {view}) = {side} THEN
{writes}
  END IF;
END

-- name: in_utc
-- MySQL reads OLD and NEW as local times, which do not tell the two hours apart when clocks go back.
/*+ SET_VAR(time_zone = '+00:00') */

-- name: mirror_missing
-- To change a row that is not there yet would lock the gap into which the batches insert.
    BEGIN
      DECLARE CONTINUE HANDLER FOR {unmirrored} BEGIN END;
      INSERT{hint} IGNORE INTO {other} ({columns}) VALUES ({old_values});
    END;

-- name: mirror_insert
    INSERT{hint} INTO {other} ({columns}) VALUES ({new_values});

-- name: mirror_update
    UPDATE{hint} {other} SET {assignments} WHERE {is_old}{limit};

-- name: mirror_delete
    DELETE{hint} FROM {other} WHERE {is_old}{limit};

-- name: unless_ignored
-- MariaDB also fires the trigger for a row that UPDATE IGNORE has left as it was.
    IF {old_is_gone} THEN
{writes}
    END IF;

-- name: keyed_row_is_gone
(SELECT 1 FROM {own} WHERE {is_old} AND {has_old_values} LOCK IN SHARE MODE) IS NULL

-- name: keyless_row_is_gone
(SELECT COUNT(*) FROM {own} WHERE {is_old} LOCK IN SHARE MODE)
      < (SELECT COUNT(*) FROM {other} WHERE {is_old} LOCK IN SHARE MODE)

-- name: each_range
-- It is longer than any name, so it can be replaced wherever it stands.
/* the condition that picks the rows of one batch stands in this place */ TRUE

-- name: find_uncopied
-- The server could turn NOT EXISTS into a join that reads the whole shadow.
SELECT 1 FROM {source} WHERE {each_range}
  AND (SELECT 1 FROM {shadow} o WHERE {same_key} LIMIT 1) IS NULL LIMIT 1

-- name: find_different
SELECT 1 FROM DUAL WHERE (SELECT COUNT(*) FROM {source} WHERE {each_range})
    <> (SELECT COUNT(*) FROM {shadow} c WHERE {each_range})
  OR EXISTS (SELECT 1 FROM {source} WHERE {each_range}
    AND (SELECT 1 FROM {shadow} o WHERE {same_row} LIMIT 1) IS NULL)

-- name: share_batch
SELECT COUNT(*) FROM {source} WHERE {each_range} {share} NOWAIT

-- name: delete_different
DELETE c FROM {shadow} c WHERE {each_range}
  AND (SELECT 1 FROM {live} o WHERE {same_row} LIMIT 1) IS NULL

-- name: copy_batch
-- A batch never waits for a row of the table, so it cannot deadlock over one.
INSERT IGNORE INTO {shadow} ({columns})
SELECT {columns} FROM {source} WHERE {each_range} {share} NOWAIT

-- name: copy_whole
INSERT INTO {shadow} ({columns}) SELECT {columns} FROM {live} {share}

-- name: count_by_key
SELECT COUNT(*) AS total, COUNT(*) - COUNT(o.{first_key}) AS lacking,
  (SELECT COUNT(*) FROM {shadow}) - COUNT(o.{first_key}) AS extra
FROM {live} c LEFT JOIN {shadow} o ON {same_row}

-- name: count_by_digest
SELECT IFNULL(SUM(here), 0) AS total, IFNULL(SUM(GREATEST(here - there, 0)), 0) AS lacking,
  IFNULL(SUM(GREATEST(there - here, 0)), 0) AS extra
FROM (
  SELECT SUM(side = 0) AS here, SUM(side = 1) AS there FROM (
    SELECT 0 AS side, {digest} AS digest FROM {live} UNION ALL SELECT 1, {digest} FROM {shadow}
  ) both_sides GROUP BY digest
) alike

-- name: copy_proof
SELECT IF(lacking + extra = 0,
  CONCAT({title}, ' and its copy have the same rows: ', total, '.'),
  CONCAT('the copy of ', {title}, ' differs from it (rows missing or changed: ', lacking,
    '; rows to remove: ', extra, ')', {cure})), lacking + extra > 0
FROM ({counts}) counts

-- name: was_emptied
-- TRUNCATE fires no trigger, so the other side keeps its first row.
SELECT EXISTS (SELECT 1 FROM (SELECT {key} FROM {follower} ORDER BY {key} LIMIT 1) c
  WHERE (SELECT 1 FROM {leader} o WHERE {same_key} LIMIT 1) IS NULL)

-- name: counts_differ
SELECT (SELECT COUNT(*) FROM {leader}) <> (SELECT COUNT(*) FROM {follower})

-- name: write_counter
SET @idmill_counter = CONCAT({alter}, ' AUTO_INCREMENT = ', IFNULL((
  SELECT AUTO_INCREMENT FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {table}), 'unknown'), ', ALGORITHM=INPLACE')

-- name: trigger_definers
SELECT TRIGGER_NAME, DEFINER FROM information_schema.TRIGGERS
WHERE EVENT_OBJECT_SCHEMA = {schema} AND EVENT_OBJECT_TABLE = {table}

-- name: mysql_links
-- InnoDB lists every foreign key, even in a database that this user cannot see.
SELECT FOR_NAME, REF_NAME FROM information_schema.INNODB_FOREIGN

-- name: decoded_path
CONCAT_WS('/',
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX({path}, '/', 1) USING filename) USING utf8mb4),
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX({path}, '/', -1) USING filename) USING utf8mb4))

-- name: mariadb_links
SELECT {child}, {parent} FROM information_schema.INNODB_SYS_FOREIGN

-- name: zone_is_utc
SELECT CONVERT_TZ('2021-01-15', @@GLOBAL.time_zone, '+00:00') = TIMESTAMP('2021-01-15')
  AND CONVERT_TZ('2021-07-15', @@GLOBAL.time_zone, '+00:00') = TIMESTAMP('2021-07-15')

-- name: misfits
SELECT CONCAT({title}, ' has the value ', IF(most > {most}, most, least), ', which ', {type},
  ' cannot hold'), TRUE
FROM (SELECT MIN({column}) AS least, MAX({column}) AS most FROM {table}) ends
WHERE most > {most} OR least < {least}
