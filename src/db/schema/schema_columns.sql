-- Each column, with the type below its domains. A default is printed without its table, which takes
-- no lock.
WITH RECURSIVE domain (oid, base, modifier) AS (
  SELECT oid, typbasetype, typtypmod FROM pg_type WHERE typtype = 'd'
  UNION ALL
  SELECT d.oid, t.typbasetype, greatest(t.typtypmod, d.modifier)
  FROM domain d JOIN pg_type t ON t.oid = d.base AND t.typtype = 'd'
)
SELECT a.attrelid, a.attnum, a.attname, format_type(a.atttypid, a.atttypmod), t.typname,
       greatest(a.atttypmod, b.modifier), nullif(a.attcollation, 0)::regcollation,
       -- The column that holds an ICU locale has had three names.
       CASE WHEN NOT l.collisdeterministic THEN coalesce(
         to_jsonb(l) ->> 'colllocale', to_jsonb(l) ->> 'colliculocale', l.collcollate) END,
       a.attnotnull, pg_get_expr(d.adbin, 0), a.attgenerated <> '', a.attidentity,
       a.attnum = ANY (p.partattrs), a.attinhcount > 0, note.description
FROM unnest($1::oid[]) relid
JOIN pg_attribute a ON a.attrelid = relid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN domain b ON b.oid = a.atttypid AND b.base NOT IN (SELECT oid FROM domain)
JOIN pg_type t ON t.oid = coalesce(b.base, a.atttypid)
LEFT JOIN pg_partitioned_table p ON p.partrelid = relid
LEFT JOIN pg_collation l ON l.oid = a.attcollation
LEFT JOIN pg_attrdef d ON d.adrelid = relid AND d.adnum = a.attnum AND a.attgenerated = ''
LEFT JOIN pg_description note
  ON (note.classoid, note.objoid, note.objsubid) = ('pg_class'::regclass, relid, a.attnum)
ORDER BY 1, 2
