-- A table's size, that of all its indexes, and the index under test with its size. A unique index
-- beside the primary key is the one under test.
SELECT pg_relation_size(indrelid), pg_indexes_size(indrelid), indexrelid, pg_relation_size(indexrelid)
FROM pg_index
WHERE indrelid = $1::regclass
ORDER BY indisprimary
LIMIT 1
