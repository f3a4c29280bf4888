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

-- name: late_column_body
-- Only a statement's text shows that it goes by position. The trigger's argument is the number of
-- columns before the first twin. A COPY without a column list fails anyway, for lack of values.
DECLARE
  -- A message may hold many statements, and is read only once.
  was_read CONSTANT text := 'idmill.places_' || TG_RELID;
  message CONSTANT text := extract(epoch FROM statement_timestamp());
  callers text;
  source text;
  parts text[];
  items text;
BEGIN
  GET DIAGNOSTICS callers = PG_CONTEXT;
  FOREACH source IN ARRAY ARRAY[substring(callers FROM '"(.*?)"\nPL/pgSQL'),
      CASE WHEN current_setting(was_read, true) IS DISTINCT FROM message THEN current_query() END] LOOP
    CONTINUE WHEN source IS NULL;
    -- Strings and comments go.
    source := regexp_replace(source,
      $$\me'(?:[^'\\]|\\.)*'|'[^']*'|\$[a-z_]*\$[^$]*\$[a-z_]*\$|--[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/$$, ' ', 'gi');
    -- The parts are the table's name, the keyword that starts the rows, and all that follows.
    FOR parts IN
      SELECT regexp_match(piece, '^((?:(?:"[^"]+"|[\w$]+)\.)?(?:"[^"]+"|[\w$]+))(?:\s+as\s+\S+|[^;]*\mthen\s+insert)?'
        '(?:\s+overriding\s+\w+\s+value)?[\s(]*\m(values\s*\(|select\M|with\M|table\M)(.*)', 'i')
      FROM regexp_split_to_table(source, '\m(?:insert|merge)\s+into\s+', 'i') AS piece
    LOOP
      CONTINUE WHEN (strpos(lower(parts[1]), lower(TG_TABLE_NAME)) > 0) IS NOT TRUE;
      CONTINUE WHEN to_regclass(parts[1]) IS DISTINCT FROM TG_RELID::regclass;
      items := parts[3];
      WHILE items ~ '^[^])]*[([][^][()]*[])]' LOOP
        items := regexp_replace(items, '[([][^][()]*[])]', ' ', 'g');
      END LOOP;
      items := regexp_replace(items, '([);]|(?<!distinct\s)\m(from|union|returning|conflict)\M).*', '', 'i');
      IF parts[2] ~* '^(with|table)' OR items ~ '\*\s*(,|$)'
          OR cardinality(string_to_array(items, ',')) > TG_ARGV[0]::integer THEN
        RAISE EXCEPTION 'the newest columns of % stand behind the twins of a key migration', TG_RELID::regclass
          USING ERRCODE = 'feature_not_supported', HINT = 'Give the INSERT a column list.';
      END IF;
    END LOOP;
  END LOOP;
  PERFORM set_config(was_read, message, false);
  RETURN NULL;
END

-- name: late_column_guard
-- The function has its caller's search path, so that it tells a table from its published view.
CREATE OR REPLACE FUNCTION {function}() RETURNS trigger
LANGUAGE plpgsql SET standard_conforming_strings = on AS {body};
REVOKE ALL ON FUNCTION {function}() FROM {strangers};
ALTER FUNCTION {function}() OWNER TO {owner};
CREATE OR REPLACE TRIGGER {trigger} BEFORE INSERT ON {table} EXECUTE FUNCTION {function}({places})
