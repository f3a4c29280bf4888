-- Where the server keeps SQL that may go by the position of columns. {tables} are those whose columns move.

-- name: moving_tables
SELECT to_regclass(name)::oid FROM unnest(ARRAY[{tables}]) AS name

-- name: function_texts
-- The title, name and text of each; whether it is in SQL; whether it returns a row of one of the
-- tables, or else any value; and whether it is a trigger on one, with its transition tables.
SELECT CASE prokind WHEN 'p' THEN 'procedure ' ELSE 'function ' END || p.oid::regprocedure, proname,
  concat(pg_get_function_arguments(p.oid), '; ', prosrc), lanname = 'sql',
  typrelid IN ({moving_tables}), typname NOT IN ('void', 'trigger', 'event_trigger'),
  fired.triggers > 0, fired.old_rows, fired.new_rows
FROM pg_proc p JOIN pg_language l ON l.oid = prolang JOIN pg_type t ON t.oid = prorettype,
LATERAL (SELECT count(*), max(tgoldtable), max(tgnewtable) FROM pg_trigger
         WHERE tgfoid = p.oid AND tgrelid IN ({moving_tables})) AS fired (triggers, old_rows, new_rows)
WHERE {users_function} AND lanname NOT IN ('c', 'internal') AND NOT EXISTS (
  SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
ORDER BY 1

-- name: rule_texts
-- The server stores a rule with its column lists filled in and its * expanded. But a row that it
-- casts to a table's type still goes by position.
SELECT pg_describe_object('pg_rewrite'::regclass, r.oid, 0), pg_get_ruledef(r.oid)
FROM pg_rewrite r
WHERE r.oid IN (
  SELECT objid FROM pg_class c JOIN pg_depend d ON classid = 'pg_rewrite'::regclass
    AND (refclassid, refobjid) IN (('pg_class'::regclass, c.oid), ('pg_type'::regclass, reltype))
  WHERE c.oid IN ({moving_tables}))
ORDER BY 1

-- name: statement_statistics_schema
SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_stat_statements'

-- name: recorded_statements
-- The text of each, and the call that forgets it. That is NULL where this role may not read the text.
SELECT DISTINCT query,
  {schema_name} || '.pg_stat_statements_reset(' || userid || ', ' || dbid || ', ' || queryid || ')'
FROM {schema}.pg_stat_statements
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
ORDER BY 1, 2
