-- Oldest first. The definition is read from the catalog alone, with no lock.
SELECT k.conrelid, k.conname, k.confrelid, n.nspname, p.relname,
       array_to_string(k.conkey, ' '), array_to_string(k.confkey, ' '), pg_get_constraintdef(k.oid),
       k.confupdtype, k.confdeltype, k.condeferrable, k.condeferred, k.convalidated,
       obj_description(k.oid, 'pg_constraint')
FROM unnest($1::oid[]) relid
JOIN pg_constraint k ON k.conrelid = relid
JOIN pg_class p ON p.oid = k.confrelid
JOIN pg_namespace n ON n.oid = p.relnamespace
WHERE k.contype = 'f' AND k.conparentid = 0
ORDER BY k.oid
