-- The bytes of an index's leaves. For an index so small that ANALYZE reads all of it, MariaDB
-- gives n_leaf_pages as 1; the number of leaves sampled is then the true one.
SELECT max(if(stat_name = 'n_leaf_pages', stat_value, sample_size)) * @@innodb_page_size
FROM mysql.innodb_index_stats
WHERE table_name = ? AND index_name = ? AND stat_name IN ('n_leaf_pages', 'n_diff_pfx01')
