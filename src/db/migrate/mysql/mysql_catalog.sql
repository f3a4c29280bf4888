-- The migration's session and state, and what it asks of the catalog.

-- name: session_settings
-- Triggers keep the sql_mode in which they were made. A strict one never cuts a key down to fit.
-- The server's own sql_select_limit would cut the catalog short, and a copy would lack columns.
SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00',
  character_set_client = utf8mb4, collation_connection = utf8mb4_general_ci, sql_quote_show_create = 1,
  sql_safe_updates = 0, foreign_key_checks = 1, lock_wait_timeout = 1, innodb_lock_wait_timeout = 1,
  sql_select_limit = 18446744073709551615, @idmill_backfill = NULL

-- name: settings
SHOW VARIABLES WHERE Variable_name IN ('innodb_instant_alter_column_allowed', 'innodb_page_size',
  'innodb_snapshot_isolation', 'innodb_strict_mode', 'restrict_fk_on_non_standard_key')

-- name: cluster_size
SHOW STATUS LIKE 'wsrep_cluster_size'

-- name: create_state
CREATE TABLE {state} (
  format INT NOT NULL PRIMARY KEY,
  beat BIGINT NOT NULL,
  state LONGTEXT CHARACTER SET utf8mb4 NOT NULL
) ENGINE = InnoDB SELECT {format} AS format, 0 AS beat, {document} AS state

-- name: state_tables
SELECT TABLE_NAME FROM information_schema.COLUMNS
WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME LIKE 'idmill\_migrate\_%' AND COLUMN_NAME = 'beat'

-- name: table_names
SELECT TABLE_NAME FROM information_schema.TABLES
WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED') AND ENGINE IS NOT NULL

-- name: table_exists
SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {table}

-- name: column_exists
SELECT 1 FROM information_schema.COLUMNS
WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {table} AND COLUMN_NAME = {name}

-- name: index_exists
SELECT 1 FROM information_schema.STATISTICS
WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {table} AND INDEX_NAME = {name}

-- name: key_exists
SELECT 1 FROM information_schema.REFERENTIAL_CONSTRAINTS
WHERE CONSTRAINT_SCHEMA = {schema} AND TABLE_NAME = {table} AND CONSTRAINT_NAME = {name}

-- name: trigger_exists
SELECT 1 FROM information_schema.TRIGGERS
WHERE EVENT_OBJECT_SCHEMA = {schema} AND EVENT_OBJECT_TABLE = {table} AND TRIGGER_NAME = {name}

-- name: column_is_invisible
{column_exists} AND EXTRA LIKE '%INVISIBLE%'

-- name: keys_from_elsewhere
SELECT DISTINCT REFERENCED_TABLE_NAME, TABLE_SCHEMA, TABLE_NAME, REFERENCED_COLUMN_NAME
FROM information_schema.KEY_COLUMN_USAGE
WHERE REFERENCED_TABLE_SCHEMA = DATABASE() AND TABLE_SCHEMA <> DATABASE()

-- name: views
SELECT TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS
WHERE TABLE_SCHEMA NOT IN ('mysql', 'sys') ORDER BY 1, 2

-- name: view_columns
SELECT COLUMN_NAME FROM information_schema.COLUMNS
WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {table} ORDER BY ORDINAL_POSITION

-- name: programs
-- The server withholds the text from a user who may not read it.
SELECT ROUTINE_SCHEMA, ROUTINE_NAME, ROUTINE_DEFINITION, LOWER(ROUTINE_TYPE)
FROM information_schema.ROUTINES
WHERE ROUTINE_SCHEMA NOT IN ('mysql', 'sys') AND ROUTINE_NAME NOT LIKE 'idmill\_migrate\_%'

-- name: events
SELECT EVENT_SCHEMA, EVENT_NAME, EVENT_DEFINITION, 'event' FROM information_schema.EVENTS

-- name: triggers_elsewhere
SELECT TRIGGER_SCHEMA, TRIGGER_NAME, ACTION_STATEMENT, 'trigger' FROM information_schema.TRIGGERS
WHERE TRIGGER_SCHEMA NOT IN ('mysql', 'sys', DATABASE())

-- name: parameters
SELECT SPECIFIC_NAME, CONCAT(PARAMETER_NAME, ' ', DTD_IDENTIFIER, '; ') FROM information_schema.PARAMETERS
WHERE SPECIFIC_SCHEMA = DATABASE() AND PARAMETER_NAME IS NOT NULL

-- name: column_grants
SELECT TABLE_NAME, COLUMN_NAME, GRANTEE, PRIVILEGE_TYPE FROM information_schema.COLUMN_PRIVILEGES
WHERE TABLE_SCHEMA = DATABASE() ORDER BY 1, 2, 3, 4

-- name: global_grants
SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.USER_PRIVILEGES

-- name: database_grants
SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.SCHEMA_PRIVILEGES
WHERE CAST(DATABASE() AS BINARY) LIKE CAST(TABLE_SCHEMA AS BINARY)

-- name: sees_grants
SELECT 1 FROM mysql.columns_priv LIMIT 0

-- name: table_sizes
SELECT TABLE_NAME, IFNULL(DATA_LENGTH + INDEX_LENGTH, 0) FROM information_schema.TABLES
WHERE TABLE_SCHEMA = DATABASE()

-- name: binary_log
SELECT @@log_bin, @@GLOBAL.binlog_format, @@log_bin_trust_function_creators

-- name: transaction_fields
trx_mysql_thread_id, CONCAT('connection ', trx_mysql_thread_id, ', since ', trx_started)

-- name: oldest_transactions
SELECT {transaction_fields}
FROM information_schema.INNODB_TRX WHERE trx_mysql_thread_id NOT IN (0, CONNECTION_ID())
ORDER BY trx_started LIMIT 3

-- name: open_transactions
SELECT {transaction_fields}, LOCATE({mark}, trx_query) > 0
FROM information_schema.INNODB_TRX WHERE trx_mysql_thread_id <> 0
