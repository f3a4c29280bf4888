-- Whether a sequence could repeat a value, and how many it has left.
SELECT s.seqcycle OR c.relpersistence <> 'p',
       greatest(0, least(1e9, div(
         CASE WHEN s.seqincrement > 0 THEN s.seqmax ELSE s.seqmin END::numeric
           - coalesce(pg_sequence_last_value(c.oid), s.seqstart::numeric - s.seqincrement),
         s.seqincrement)))::bigint
FROM pg_sequence s
JOIN pg_class c ON c.oid = s.seqrelid
WHERE c.oid = to_regclass($1)
