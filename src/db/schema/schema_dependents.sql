-- What depends on the columns that $1, $2 and $3 list by schema, table and name, or on a view that
-- does. A row with no `drop` is something that cannot be rebuilt.
WITH RECURSIVE chosen (relid, attname) AS (
  SELECT c.oid, wanted.attname
  FROM unnest($1::name[], $2::name[], $3::name[]) wanted (schema, relname, attname)
  JOIN pg_namespace n ON n.nspname = wanted.schema
  JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.relname
  UNION
  SELECT inhrelid, attname FROM chosen JOIN pg_inherits ON inhparent = relid
), edge (class, id, subid, relid, attnum, view) AS (
  -- An object uses a column or, where attnum is 0, a view. `view` is the view that it defines.
  SELECT 0::oid, 0::oid, 0, attrelid, attnum::int, NULL::oid
  FROM chosen JOIN pg_attribute USING (attname) WHERE attrelid = relid
  UNION
  SELECT d.classid, d.objid, d.objsubid, used.relid, used.attnum, coalesce(r.ev_class, holder.oid)
  FROM edge
  CROSS JOIN LATERAL (
    SELECT coalesce(edge.view, edge.relid), CASE WHEN edge.view IS NULL THEN edge.attnum ELSE 0 END
    WHERE edge.class = 0 OR edge.view IS NOT NULL) used (relid, attnum)
  JOIN pg_class c ON c.oid = used.relid
  JOIN pg_type t ON t.oid = c.reltype
  CROSS JOIN LATERAL (
    SELECT * FROM pg_depend
    WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid AND used.attnum IN (0, refobjsubid)
    UNION ALL
    -- A table's row type is in the way only where it is stored.
    SELECT * FROM pg_depend
    WHERE refclassid = 'pg_type'::regclass AND refobjid IN (t.oid, t.typarray)
      AND (used.attnum = 0 OR classid = 'pg_class'::regclass)) d
  LEFT JOIN pg_rewrite r
    ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid AND r.rulename = '_RETURN'
  LEFT JOIN pg_class holder
    ON d.classid = 'pg_class'::regclass AND holder.oid = d.objid AND holder.relkind IN ('v', 'm')
  WHERE d.deptype <> 'i'
), object (class, id) AS (
  SELECT DISTINCT CASE WHEN view IS NULL THEN class ELSE 'pg_class'::regclass END::oid,
         coalesce(view, id)
  FROM edge
), rebuilt (class, id, kind, relid, name, "drop", "create", query) AS (
  SELECT class, id, (relkind = 'm')::int, id, relname,
         format('DROP %s %s', word, id::regclass),
         concat('CREATE ', word, ' ', id::regclass,
           (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam AND amname <> 'heap'),
           (SELECT ' WITH (' || string_agg(format('%s = %L', option_name, option_value), ', ') || ')'
            FROM pg_options_to_table(reloptions || ARRAY(
              SELECT 'toast.' || unnest(reloptions) FROM pg_class WHERE oid = c.reltoastrelid))),
           (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace WHERE oid = reltablespace),
           E' AS\n', query, CASE relkind WHEN 'm' THEN E'\nWITH NO DATA' END),
         query
  FROM object JOIN pg_class c ON class = 'pg_class'::regclass AND c.oid = id AND relkind IN ('v', 'm'),
    LATERAL (SELECT CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END,
                    rtrim(pg_get_viewdef(id), ';')) spelled (word, query)
  WHERE relpersistence <> 't' AND NOT EXISTS (
    SELECT FROM pg_depend WHERE classid = class AND objid = id AND deptype = 'e')
  UNION ALL
  SELECT class, id, 2, polrelid, polname, format('DROP POLICY %I ON %s', polname, polrelid::regclass),
         concat('CREATE POLICY ', quote_ident(polname), ' ON ', polrelid::regclass,
           CASE WHEN NOT polpermissive THEN ' AS RESTRICTIVE' END,
           ' FOR ', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'
                      WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
           ' TO ', (SELECT string_agg(CASE who WHEN 0 THEN 'PUBLIC' ELSE who::regrole::text END, ', ')
                    FROM unnest(polroles) who),
           E'\n  USING (' || visible || ')', E'\n  WITH CHECK (' || allowed || ')'),
         format('SELECT %s FROM %s', concat_ws(', ', visible, allowed), polrelid::regclass)
  FROM object JOIN pg_policy p ON class = 'pg_policy'::regclass AND p.oid = id,
    pg_get_expr(polqual, polrelid) visible, pg_get_expr(polwithcheck, polrelid) allowed
  UNION ALL
  SELECT class, id, 3, ev_class, rulename, format('DROP RULE %I ON %s', rulename, ev_class::regclass),
         rtrim(pg_get_ruledef(id), ';'), NULL
  FROM object JOIN pg_rewrite r ON class = 'pg_rewrite'::regclass AND r.oid = id
  UNION ALL
  SELECT class, id, 4, tgrelid, tgname, format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass),
         pg_get_triggerdef(id), NULL
  FROM object JOIN pg_trigger t ON class = 'pg_trigger'::regclass AND t.oid = id
  WHERE tgparentid = 0 AND NOT tgisinternal
  UNION ALL
  SELECT class, id, 5, stxrelid, stxname,
         format('DROP STATISTICS %s.%I', stxnamespace::regnamespace, stxname),
         pg_get_statisticsobjdef(id), NULL
  FROM object JOIN pg_statistic_ext s ON class = 'pg_statistic_ext'::regclass AND s.oid = id
)
SELECT class, id, pg_describe_object(class, id, 0), kind, n.nspname, c.relname, name,
       pg_get_userbyid(c.relowner), "drop", "create", query,
       CASE WHEN kind = 1 AND relispopulated THEN 'REFRESH MATERIALIZED VIEW ' || id::regclass END,
       (SELECT string_agg(DISTINCT e.relid::text, ' ') FROM edge e
        WHERE e.view = rebuilt.id AND e.relid <> e.view)
FROM rebuilt JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = c.relnamespace
UNION
SELECT NULL, NULL,
       format('%s uses %s',
         CASE WHEN view IS NULL THEN pg_describe_object(class, id, subid)
           ELSE pg_describe_object('pg_class'::regclass, view, 0) END,
         pg_describe_object('pg_class'::regclass, relid, attnum)),
       NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM edge
WHERE CASE WHEN view IS NOT NULL THEN view <> relid AND view NOT IN (SELECT id FROM rebuilt WHERE kind < 2)
  WHEN class = 'pg_class'::regclass THEN
    (SELECT relkind NOT IN ('i', 'I', 'S') FROM pg_class WHERE oid = id)
  WHEN class = 'pg_attrdef'::regclass THEN
    (SELECT adrelid <> relid OR attnum NOT IN (0, adnum) FROM pg_attrdef WHERE oid = id)
  WHEN class = 'pg_constraint'::regclass THEN attnum = 0
  ELSE class <> ALL ('{0, pg_policy, pg_rewrite, pg_trigger, pg_statistic_ext}'::regclass[]) END
ORDER BY 4, 5, 6, 7, 3
