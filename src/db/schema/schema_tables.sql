-- Every table or, when $1 and $2 list schemas and names, those with their neighbours. The other
-- queries take the ids that this one gives, as $1.
WITH RECURSIVE kin (one, other) AS NOT MATERIALIZED (
  SELECT inhrelid, inhparent FROM pg_inherits UNION ALL SELECT inhparent, inhrelid FROM pg_inherits
), named (relid) AS (
  SELECT c.oid
  FROM unnest($1::name[], $2::name[]) wanted (schema, name)
  JOIN pg_namespace n ON n.nspname = wanted.schema
  JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name
  UNION
  SELECT other FROM named JOIN kin ON one = relid
), near (relid) AS (
  SELECT relid FROM named
  UNION
  SELECT unnest(ARRAY[conrelid, confrelid])
  FROM pg_constraint JOIN named ON relid IN (conrelid, confrelid)
  WHERE contype = 'f'
  UNION
  SELECT other FROM near JOIN kin ON one = relid
)
SELECT c.oid, n.nspname, c.relname, c.relkind, c.relispartition, pg_get_userbyid(c.relowner),
       CASE WHEN c.reltuples >= 0 THEN c.reltuples::bigint END, d.description,
       c.relrowsecurity, c.relforcerowsecurity, c.relreplident,
       c.oid IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e'),
       (SELECT string_agg(inhparent::text, ' ' ORDER BY inhseqno)
        FROM pg_inherits WHERE inhrelid = c.oid)
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_description d ON (d.classoid, d.objoid, d.objsubid) = ('pg_class'::regclass, c.oid, 0)
WHERE c.relkind IN ('r', 'p', 'f') AND n.nspname !~ '^pg_|^information_schema$'
  AND (cardinality($1::name[]) = 0 OR c.oid IN (SELECT relid FROM near))
ORDER BY 2, 3
