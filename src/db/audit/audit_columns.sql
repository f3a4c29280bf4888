-- Each column that is in a key or has a default, with its base type. A partition appears only for
-- keys of its own, since the table above it stands for the rest.
WITH RECURSIVE base_type (oid, base, modifier) AS (
  SELECT oid, oid, -1 FROM pg_type WHERE typtype <> 'd'
  UNION ALL
  SELECT t.oid, b.base, greatest(t.typtypmod, b.modifier)
  FROM pg_type t JOIN base_type b ON b.oid = t.typbasetype
), index_column AS (
  SELECT i.*, k.attnum, k.place, k.index_collation, o.opcdefault, c.relispartition, m.amname
  FROM pg_index i
  CROSS JOIN unnest(i.indkey::int2[], i.indclass::oid[], i.indcollation::oid[])
    WITH ORDINALITY k (attnum, class, index_collation, place)
  JOIN pg_opclass o ON o.oid = k.class
  JOIN pg_class c ON c.oid = i.indexrelid
  JOIN pg_am m ON m.oid = c.relam
  WHERE i.indisvalid AND c.relnamespace NOT IN ('pg_catalog'::regnamespace, 'pg_toast'::regnamespace)
), role (relid, attnum, key, primary_place, sole, index_collation) AS (
  SELECT indrelid, attnum, indisunique AND NOT relispartition,
         CASE WHEN indisprimary THEN place ELSE 0 END, indisunique AND indnkeyatts = 1,
         CASE WHEN place = 1 AND amname = 'btree' AND opcdefault AND indpred IS NULL
                -- ORDER BY cannot use an index that has its NULLs at the unusual end.
                AND indoption[0] IN (0, 3) THEN index_collation END
  FROM index_column
  UNION ALL
  SELECT conrelid, unnest(conkey), true, 0, false, NULL
  FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
  UNION ALL
  SELECT confrelid, unnest(confkey), true, 0, false, NULL
  FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
  UNION ALL
  SELECT attrelid, attnum, false, 0, false, NULL
  FROM pg_attribute WHERE atthasdef OR attidentity <> ''
), keyed AS (
  SELECT relid, attnum, bool_or(key) AS key, max(primary_place) AS primary_place,
         bool_or(sole) AS sole, array_agg(index_collation) AS index_collations
  FROM role GROUP BY relid, attnum
)
SELECT n.nspname, c.relname, c.relkind = 'p',
       c.relkind = 'p' AND EXISTS (
         SELECT FROM pg_inherits h JOIN pg_class f ON f.oid = h.inhrelid AND f.relkind = 'f'
         WHERE pg_partition_root(h.inhparent) = c.oid),
       a.attname, format_type(a.atttypid, a.atttypmod), t.typname, greatest(a.atttypmod, b.modifier),
       a.attcollation::regcollation,
       -- The column that holds an ICU locale has had three names.
       CASE WHEN NOT l.collisdeterministic THEN coalesce(
         to_jsonb(l) ->> 'colllocale', to_jsonb(l) ->> 'colliculocale', l.collcollate) END,
       a.attnotnull, pg_get_expr(d.adbin, 0),
       k.key, k.primary_place, k.sole, a.attcollation = ANY (k.index_collations),
       a.attgenerated <> '', a.attnum = ANY (p.partattrs)
FROM keyed k
JOIN pg_class c ON c.oid = k.relid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum
JOIN base_type b ON b.oid = a.atttypid
JOIN pg_type t ON t.oid = b.base
LEFT JOIN pg_partitioned_table p ON p.partrelid = c.oid
LEFT JOIN pg_collation l ON l.oid = a.attcollation
LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum AND a.attgenerated = ''
WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^pg_|^information_schema$'
  AND (k.key OR NOT c.relispartition)
ORDER BY c.oid, a.attnum
