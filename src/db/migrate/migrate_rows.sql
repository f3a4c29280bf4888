-- The statements that read or fill the users' rows.

-- name: list_batches
-- Ranges of pages that hold about one batch of unfilled rows each. Pages serve any table, with or
-- without a key, and are read in disk order. The server keeps the list, not the client.
DECLARE batches CURSOR WITH HOLD FOR
SELECT min(page), max(page) + 1, sum(pending), sum(sum(pending)) OVER ()
FROM (
  SELECT page, count(*) AS pending, sum(count(*)) OVER (ORDER BY page) AS running
  FROM (SELECT (c.ctid::text::point)[0]::bigint AS page FROM ONLY {leaf} c WHERE {unfilled}) found
  GROUP BY page) pages
GROUP BY (running::bigint - 1) / {batch_size}, page / 1024
ORDER BY 1

-- name: batch_settings
SET LOCAL idmill.backfill = {tag};
SET LOCAL enable_seqscan = off

-- name: fill_batch
-- Rows that a writer holds are left for the next pass, so a batch never waits in a deadlock.
UPDATE ONLY {leaf} c SET {assignments}
WHERE c.ctid = ANY (ARRAY(
  SELECT c.ctid FROM ONLY {leaf} c
  WHERE c.ctid >= '({first_page},0)' AND c.ctid < '({end_page},0)' AND ({unfilled_row})
  LIMIT {batch_size} FOR {row_lock} SKIP LOCKED))

-- name: right_twin
coalesce((SELECT p.{id} FROM {parent} p WHERE p.{key} = c.{old}), c.{twin})

-- name: twin_unfilled
-- The same as `twin IS DISTINCT FROM right_twin`, in a form that lets a whole table be hash-joined.
EXISTS (SELECT FROM {parent} p WHERE p.{key} = c.{old} AND coalesce(p.{id} <> c.{twin}, p.{id} IS NOT NULL))

-- name: times_out_of_range
SELECT count(*), min(c.{key}) FROM {parent} c WHERE {without_id} AND NOT {time_fits}

-- name: repeated_ids
SELECT count(*), min(first_key)
FROM (SELECT min({key}) AS first_key FROM {parent} WHERE {id} IS NOT NULL
      GROUP BY {id} HAVING count(*) > 1) repeated

-- name: missing_ids
SELECT count(*) FILTER (WHERE {id} IS NULL), min({key}) FILTER (WHERE {id} IS NULL), count(*)
FROM {parent}

-- name: link_faults
-- Without an enforced foreign key, a child may outlive its parent: both halves then lead nowhere.
SELECT CASE
    WHEN p.{key} IS NOT NULL AND c.{twin} IS NULL THEN 'missing'
    WHEN p.{key} IS NOT NULL AND c.{twin} IS DISTINCT FROM p.{id} THEN 'wrong'
    WHEN p.{key} IS NOT NULL OR (c.{old} IS NULL AND c.{twin} IS NULL) THEN 'right'
    WHEN c.{old} IS NULL THEN 'bare'
    WHEN c.{twin} IS NULL OR {enforced} OR EXISTS (SELECT FROM {parent} q WHERE q.{id} = c.{twin})
      THEN 'orphan'
    ELSE 'right'
  END, count(*), min(c.{old})
FROM {child} c LEFT JOIN {parent} p ON p.{key} = c.{old}
GROUP BY 1
ORDER BY 1

-- name: copy_map
WITH batch AS (
  SELECT {key}, {id} FROM {parent} WHERE {key} >= $1::bigint ORDER BY {key} LIMIT {batch_size}
), copied AS (
  INSERT INTO {map} SELECT * FROM batch ON CONFLICT DO NOTHING)
SELECT count(*), max({key}) FROM batch
