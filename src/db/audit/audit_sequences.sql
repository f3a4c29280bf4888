-- Each sequence, once for each column that takes its values as they are, and the query that reads
-- its state. USAGE allows only the function, which hides a restart until the next value is taken.
WITH fed (sequence, relid, attnum) AS (
  SELECT objid, refobjid, refobjsubid
  FROM pg_depend
  WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjsubid > 0
    AND deptype IN ('a', 'i')
  UNION
  SELECT d.refobjid, a.adrelid, a.adnum
  FROM pg_attrdef a
  JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = a.oid
  JOIN pg_sequence s ON d.refclassid = 'pg_class'::regclass AND d.refobjid = s.seqrelid
  JOIN pg_attribute c ON c.attrelid = a.adrelid AND c.attnum = a.adnum
  WHERE CASE WHEN c.attgenerated = ''
          THEN pg_get_expr(a.adbin, 0) ~ '^\(?nextval\(.*::regclass\)(\)::\w+)?$' END
  UNION
  -- Schemas that date from before PostgreSQL 8.1 name the sequence as text, which leaves no
  -- dependency. A bare name is looked for beside the table, then in public.
  (SELECT DISTINCT ON (a.oid) s.oid, a.adrelid, a.adnum
   FROM pg_attrdef a
   JOIN pg_attribute c ON c.attrelid = a.adrelid AND c.attnum = a.adnum
   JOIN pg_class t ON t.oid = a.adrelid
   JOIN (pg_class s JOIN pg_namespace sn ON sn.oid = s.relnamespace
     CROSS JOIN LATERAL (VALUES (sn.nspname || '.'), ('')) AS spelling (schema))
     ON s.relkind = 'S' AND lower(spelling.schema || s.relname) = CASE WHEN c.attgenerated = '' THEN
       lower(replace(substring(pg_get_expr(a.adbin, 0)
         FROM '^\(?nextval\(\(''(.*)''::text\)::regclass\)(?:\)::\w+)?$'), '"', '')) END
   WHERE spelling.schema <> '' OR s.relnamespace = t.relnamespace OR sn.nspname = 'public'
   ORDER BY a.oid, s.relnamespace <> t.relnamespace)
)
SELECT n.nspname, c.relname, tn.nspname, t.relname, a.attname,
       format('SELECT %s, %s, %s, %L::bool, %L::bool, %s',
         CASE WHEN has_sequence_privilege(c.oid, 'USAGE') AND NOT has_sequence_privilege(c.oid, 'SELECT')
           THEN format('coalesce(pg_sequence_last_value(%s), %s)', c.oid, s.seqstart)
           ELSE format('(SELECT last_value FROM %I.%I)', n.nspname, c.relname) END,
         s.seqstart, CASE WHEN s.seqincrement > 0 THEN s.seqmax ELSE s.seqmin END,
         s.seqincrement > 0, s.seqcycle, CASE WHEN s.seqincrement > 0 THEN s.seqmin ELSE s.seqmax END)
FROM pg_sequence s
JOIN pg_class c ON c.oid = s.seqrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN (fed
  JOIN pg_class t ON t.oid = fed.relid AND NOT t.relispartition
  JOIN pg_namespace tn ON tn.oid = t.relnamespace
  JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = fed.attnum) ON fed.sequence = c.oid
WHERE n.nspname !~ '^pg_'
ORDER BY 1, 2, 3, 4, 5
