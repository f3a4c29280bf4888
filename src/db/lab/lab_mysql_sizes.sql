SELECT data_length, index_length
FROM information_schema.tables
WHERE table_schema = DATABASE() AND table_name = ?
