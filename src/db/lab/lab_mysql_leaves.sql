SELECT stat_value * @@innodb_page_size
FROM mysql.innodb_index_stats
WHERE table_name = ? AND index_name = ? AND stat_name = 'n_leaf_pages'
