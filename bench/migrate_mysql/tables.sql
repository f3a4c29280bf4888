SET sql_log_bin = 0, foreign_key_checks = 0;
CREATE TABLE orders (
  id {key_type} AUTO_INCREMENT PRIMARY KEY, customer INT NOT NULL, total DECIMAL(12, 2) NOT NULL DEFAULT 0,
  created_at TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3));
CREATE TABLE items (
  id BIGINT AUTO_INCREMENT PRIMARY KEY, order_id {key_type} NOT NULL, sku VARCHAR(20) NOT NULL, quantity INT,
  CONSTRAINT belongs FOREIGN KEY (order_id) REFERENCES orders (id));
CREATE TABLE numbers (n INT PRIMARY KEY);
INSERT INTO numbers
WITH RECURSIVE counted (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n < 999) SELECT n FROM counted;
INSERT INTO orders (id, customer, created_at)
SELECT n, n MOD 50000, FROM_UNIXTIME(1577836800 + n)
FROM (SELECT 1000 * high.n + low.n + 1 AS n FROM numbers high, numbers low WHERE 1000 * high.n < @parents) keyed
ORDER BY n;
INSERT INTO items (order_id, sku, quantity)
SELECT id, CONCAT('sku-', (3 * id + n) MOD 9973), 1 FROM orders STRAIGHT_JOIN numbers WHERE n < 3;
DROP TABLE numbers;
ANALYZE TABLE orders, items
