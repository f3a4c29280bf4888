-- The statements that give back what its definition omits to each object that $1 and $2 list by
-- catalog and id, in the order to run them.
WITH object AS (
  SELECT class, id, place, (pg_identify_object(class, id, 0)).*
  FROM unnest($1::oid[], $2::oid[]) WITH ORDINALITY listed (class, id, place)
), named AS (
  SELECT class, id, place,
         concat(replace(upper(type), ' OBJECT', ''), ' ', identity) AS title, identity
  FROM object
), view AS (
  SELECT * FROM named JOIN pg_class c ON class = 'pg_class'::regclass AND c.oid = id
), field AS (
  SELECT place, identity, format('ALTER %s ALTER %I', title, attname) AS altering, a.*
  FROM view JOIN pg_attribute a ON attrelid = id AND attnum > 0
), default_grantee AS (
  -- Default privileges would give a new view grants that the old one did not have.
  SELECT DISTINCT id, who
  FROM view JOIN pg_default_acl ON defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace),
    aclexplode(defaclacl), unnest(ARRAY[grantee, relowner]) who
), regranted AS (
  SELECT *, coalesce(relacl, acldefault('r', relowner)) AS acl FROM view
  WHERE relacl IS NOT NULL OR id IN (SELECT id FROM default_grantee)
), privilege AS (
  SELECT place, identity, relowner, 0 AS attnum, '' AS columns, g.*
  FROM regranted, aclexplode(acl) WITH ORDINALITY g
  UNION ALL
  SELECT place, identity, relowner, attnum, format(' (%I)', attname), g.*
  FROM view JOIN pg_attribute ON attrelid = id, aclexplode(attacl) WITH ORDINALITY g
), granting AS (
  SELECT place, attnum * 100000::bigint + min(ordinality) AS rank, nullif(grantor, relowner) AS grantor,
         concat('GRANT ', string_agg(privilege_type || columns, ', ' ORDER BY ordinality),
           ' ON ', identity, ' TO ', CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
           CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) AS statement
  FROM privilege GROUP BY place, identity, relowner, attnum, grantor, grantee, is_grantable
), index AS (
  SELECT place, title, i.oid AS id, i.relname, i.reltablespace, indisclustered
  FROM view JOIN pg_index ON indrelid = view.id AND indisvalid JOIN pg_class i ON i.oid = indexrelid
), firing (place, relid, word, name, state) AS (
  SELECT place, ev_class, 'RULE', rulename, ev_enabled
  FROM named JOIN pg_rewrite r ON class = 'pg_rewrite'::regclass AND r.oid = id
  UNION ALL
  SELECT place, copy.tgrelid, 'TRIGGER', copy.tgname, copy.tgenabled
  FROM named JOIN pg_trigger t ON class = 'pg_trigger'::regclass AND t.oid = id
  JOIN pg_trigger copy ON copy.tgname = t.tgname
    AND copy.tgrelid IN (SELECT t.tgrelid UNION SELECT relid FROM pg_partition_tree(t.tgrelid))
), step (place, stage, rank, statement) AS (
  SELECT place, 1, 0::bigint, format('ALTER %s OWNER TO %s', title, relowner::regrole) FROM view
  UNION ALL
  SELECT place, 1, 0, unnest(ARRAY[format('ALTER %s OWNER TO %s', title, stxowner::regrole),
    'ALTER ' || title || ' SET STATISTICS ' || nullif(stxstattarget, -1)])
  FROM named JOIN pg_statistic_ext s ON class = 'pg_statistic_ext'::regclass AND s.oid = id
  UNION ALL
  SELECT place, 2, 0, format('REVOKE ALL ON %s FROM %s', identity, (
    SELECT string_agg(CASE who WHEN 0 THEN 'PUBLIC' ELSE who::regrole::text END, ', ' ORDER BY who)
    FROM (SELECT relowner UNION SELECT who FROM default_grantee d WHERE d.id = r.id) roles (who)))
  FROM regranted r
  UNION ALL
  -- A grant that another role passed on is made as that role, so that revoking still cascades.
  SELECT place, 3, rank, CASE WHEN grantor IS NULL THEN statement ELSE format('DO %L', format(
    'DECLARE was text := current_setting(''role''); BEGIN IF pg_has_role(session_user, %1$L, ''MEMBER'') '
    'THEN PERFORM set_config(''role'', %1$L, true); END IF; %2$s; PERFORM set_config(''role'', was, true); END',
    pg_get_userbyid(grantor), statement)) END
  FROM granting
  UNION ALL
  SELECT place, 4, attnum, unnest(ARRAY[
    altering || ' SET DEFAULT ' || (
      SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum),
    altering || ' SET STATISTICS ' || nullif(attstattarget, -1),
    -- The server may keep options of its own there too.
    altering || ' SET (' || (
      SELECT string_agg(setting, ', ') FROM unnest(attoptions) setting
      WHERE starts_with(setting, 'n_distinct')) || ')',
    altering || ' SET STORAGE ' || (
      SELECT CASE nullif(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL'
        WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END FROM pg_type WHERE oid = atttypid),
    format('COMMENT ON COLUMN %s.%I IS ', identity, attname)
      || quote_literal(col_description(attrelid, attnum))])
  FROM field
  UNION ALL
  SELECT place, 5, id::bigint, pg_get_indexdef(id) FROM index
  UNION ALL
  SELECT place, 6, id::bigint, unnest(ARRAY[
    (SELECT format('ALTER INDEX %s SET TABLESPACE %I', id::regclass, spcname)
     FROM pg_tablespace WHERE oid = reltablespace),
    CASE WHEN indisclustered THEN format('ALTER %s CLUSTER ON %I', title, relname) END,
    format('COMMENT ON INDEX %s IS ', id::regclass) || quote_literal(obj_description(id, 'pg_class'))])
  FROM index
  UNION ALL
  SELECT place, 7, relid::bigint, format('ALTER TABLE ONLY %s %s %s %I', relid::regclass,
    CASE state WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' ELSE 'ENABLE REPLICA' END, word, name)
  FROM firing WHERE state <> 'O'
  UNION ALL
  SELECT place, 8, 0, format('COMMENT ON %s IS %L', title, description)
  FROM named JOIN pg_description ON (classoid, objoid, objsubid) = (class, id, 0)
  UNION ALL
  SELECT place, 9, objsubid, format('SECURITY LABEL FOR %I ON %s IS %L', provider,
    CASE objsubid WHEN 0 THEN title ELSE 'COLUMN ' || (pg_identify_object(class, id, objsubid)).identity END,
    label)
  FROM named JOIN pg_seclabel ON (classoid, objoid) = (class, id)
)
SELECT place, statement FROM step WHERE statement IS NOT NULL ORDER BY place, stage, rank, statement
