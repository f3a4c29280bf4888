-- Each sequence, once for each column that takes its values as they are, and the query that reads
-- its state. USAGE allows only the function, which hides a restart until the next value is taken.
-- $2 asks for those too that feed none of the tables $1.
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
SELECT n.nspname, c.relname, t.oid, fed.attnum,
       format('SELECT last_value, %s, %s, %L::bool, %L::bool, %s, '
              'last_value::numeric + is_called::int * %6$s, %6$s * known::int FROM (%7$s) state',
         s.seqstart, CASE WHEN s.seqincrement > 0 THEN s.seqmax ELSE s.seqmin END,
         s.seqincrement > 0, s.seqcycle, CASE WHEN s.seqincrement > 0 THEN s.seqmin ELSE s.seqmax END,
         s.seqincrement,
         CASE WHEN has_sequence_privilege(c.oid, 'USAGE') AND NOT has_sequence_privilege(c.oid, 'SELECT')
           THEN format('SELECT coalesce(taken, %s) AS last_value, true AS is_called, '
                       'taken IS NOT NULL AS known FROM pg_sequence_last_value(%s) taken',
                       s.seqstart, c.oid)
           ELSE format('SELECT last_value, is_called, true AS known FROM %I.%I', n.nspname, c.relname)
         END)
FROM pg_sequence s
JOIN pg_class c ON c.oid = s.seqrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN (fed JOIN pg_class t ON t.oid = fed.relid AND NOT t.relispartition) ON fed.sequence = c.oid
WHERE n.nspname !~ '^pg_' AND ($2 OR t.oid IN (SELECT unnest($1::oid[])))
ORDER BY 1, 2, t.relname, 4
