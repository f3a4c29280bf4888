-- In tgtype, 1 is ROW, 2 BEFORE, 4 INSERT, 8 DELETE and 16 UPDATE. Before release 15, a partition's
-- copy of a user's trigger is marked as internal.
SELECT t.tgrelid, t.tgname, pg_get_triggerdef(t.oid), t.tgtype & 2 <> 0, t.tgtype & 1 <> 0,
       t.tgtype & 4 <> 0, t.tgtype & 16 <> 0, t.tgtype & 8 <> 0, t.tgattr, n.nspname, p.proname,
       t.tgenabled, t.tgparentid <> 0, obj_description(t.oid, 'pg_trigger')
FROM unnest($1::oid[]) relid
JOIN pg_trigger t ON t.tgrelid = relid
JOIN pg_proc p ON p.oid = t.tgfoid
JOIN pg_namespace n ON n.oid = p.pronamespace
WHERE NOT t.tgisinternal OR (t.tgparentid <> 0 AND n.nspname <> 'pg_catalog')
ORDER BY 1, 2
