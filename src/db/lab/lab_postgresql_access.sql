-- Who and where we are, and pgstatindex if the database has it: its schema, and whether we may
-- look in that schema and call it.
SELECT quote_ident(current_user),
       quote_ident(current_database()),
       quote_ident(coalesce(current_schema(), 'public')),
       quote_ident(n.nspname),
       has_schema_privilege(n.oid, 'USAGE'),
       has_function_privilege(p.oid, 'EXECUTE')
FROM (VALUES (1)) AS always_one_row
LEFT JOIN pg_extension e ON e.extname = 'pgstattuple'
LEFT JOIN pg_namespace n ON n.oid = e.extnamespace
LEFT JOIN pg_proc p
  ON p.pronamespace = n.oid AND p.proname = 'pgstatindex' AND p.proargtypes[0] = 'regclass'::regtype
