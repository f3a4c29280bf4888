-- The roles, other than its owner, that have a privilege on the counter table.
SELECT DISTINCT CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END
FROM pg_catalog.pg_class c, pg_catalog.aclexplode(c.relacl) a
WHERE c.oid = 'idmill_counters'::regclass AND a.grantee <> c.relowner
