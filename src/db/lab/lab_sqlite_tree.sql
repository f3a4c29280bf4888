-- One B-tree: its bytes, and the share of its leaves that is in use.
SELECT sum(pgsize),
       1 - total(unused) FILTER (WHERE pagetype = 'leaf') / sum(pgsize) FILTER (WHERE pagetype = 'leaf')
FROM dbstat
WHERE name = ?
