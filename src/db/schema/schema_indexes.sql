-- Each index. Its definition waits for a lock on its table, so it is printed only when $2.
SELECT i.indrelid, c.relname, array_to_string((i.indkey::int2[])[0:i.indnkeyatts - 1], ' '),
       concat_ws(' ', i.indkey, (
         SELECT string_agg(refobjsubid::text, ' ') FROM pg_depend
         WHERE classid = 'pg_class'::regclass AND objid = c.oid
           AND refclassid = 'pg_class'::regclass AND refobjid = i.indrelid)),
       i.indisunique, i.indisprimary, i.indisexclusion, i.indpred IS NOT NULL, i.indisvalid,
       -- ORDER BY cannot use an index that has its NULLs at the unusual end.
       m.amname = 'btree' AND o.opcdefault AND i.indoption[0] IN (0, 3)
         AND i.indcollation[0] = a.attcollation,
       obj_description(c.oid, 'pg_class'),
       CASE WHEN $2 THEN pg_get_indexdef(c.oid) END,
       CASE WHEN $2 THEN pg_get_constraintdef(k.oid) END,
       obj_description(k.oid, 'pg_constraint'), k.condeferrable, k.condeferred,
       s.spcname, c.relispartition, i.indisreplident, i.indisclustered
FROM unnest($1::oid[]) relid
JOIN pg_index i ON i.indrelid = relid
JOIN pg_class c ON c.oid = i.indexrelid
JOIN pg_am m ON m.oid = c.relam
JOIN pg_opclass o ON o.oid = i.indclass[0]
LEFT JOIN pg_attribute a ON a.attrelid = relid AND a.attnum = i.indkey[0]
LEFT JOIN pg_constraint k ON k.conrelid = relid AND k.conindid = c.oid AND k.contype IN ('p', 'u')
LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace
ORDER BY 1, 2
