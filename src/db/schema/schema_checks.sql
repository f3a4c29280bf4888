SELECT conrelid, conname, pg_get_constraintdef(oid), array_to_string(conkey, ' '), convalidated,
       coninhcount > 0, obj_description(oid, 'pg_constraint')
FROM unnest($1::oid[]) relid JOIN pg_constraint ON conrelid = relid
WHERE contype = 'c'
ORDER BY 1, 2
