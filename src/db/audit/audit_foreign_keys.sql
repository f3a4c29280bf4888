-- One row for each pair of columns. The definition is read from the catalog alone, with no lock.
SELECT k.oid, k.conname, pg_get_constraintdef(k.oid),
       cn.nspname, c.relname, ca.attname, pn.nspname, p.relname, pa.attname
FROM pg_constraint k
CROSS JOIN unnest(k.conkey, k.confkey) pair (child, parent)
JOIN pg_class c ON c.oid = k.conrelid
JOIN pg_namespace cn ON cn.oid = c.relnamespace
JOIN pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = pair.child
JOIN pg_class p ON p.oid = k.confrelid
JOIN pg_namespace pn ON pn.oid = p.relnamespace
JOIN pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = pair.parent
WHERE k.contype = 'f' AND k.conparentid = 0
ORDER BY k.oid
