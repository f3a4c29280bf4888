-- For each rule that an UPDATE of table $1 would set off, the statements that turn it off and on.
SELECT format('ALTER TABLE %s DISABLE RULE %I', ev_class::regclass, rulename),
       format('ALTER TABLE %s ENABLE %sRULE %I', ev_class::regclass,
              CASE ev_enabled WHEN 'A' THEN 'ALWAYS ' ELSE '' END, rulename)
FROM pg_rewrite
WHERE ev_class = $1::regclass AND ev_type = '2' AND ev_enabled IN ('O', 'A')
