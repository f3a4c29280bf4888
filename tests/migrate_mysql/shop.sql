CREATE TABLE orders (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY COMMENT 'the order''s key',
  tag VARCHAR(40) NOT NULL,
  previous_id INT,
  total INT NOT NULL DEFAULT 0,
  created_at TIMESTAMP(3) NULL DEFAULT CURRENT_TIMESTAMP(3),
  updated_at TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  KEY by_tag (tag),
  CONSTRAINT follows FOREIGN KEY (previous_id) REFERENCES orders (id) ON DELETE SET NULL
);
CREATE TABLE items (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  order_id INT NOT NULL,
  gift_order_id INT,
  tag VARCHAR(40) NOT NULL,
  touched DATETIME NOT NULL DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP,
  KEY by_tag (tag),
  KEY by_order (order_id, tag DESC) COMMENT 'a (`order_id`, list',
  FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE,
  CONSTRAINT gift FOREIGN KEY (gift_order_id) REFERENCES orders (id) ON DELETE SET NULL
);
CREATE TABLE `Order {Labels}` (
  label VARCHAR(20) NOT NULL,
  orderId INT NOT NULL,
  PRIMARY KEY (orderId, label),
  CONSTRAINT labelled FOREIGN KEY (orderId) REFERENCES orders (id) ON DELETE CASCADE
);
CREATE TABLE audit (tag VARCHAR(40), what VARCHAR(40));
INSERT INTO orders (tag, created_at, updated_at)
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 300)
SELECT CONCAT('old ', n), IF(n MOD 7 = 0, NULL, FROM_UNIXTIME(1600000000 + n MOD 40 / 8)), '2021-01-01'
FROM numbers ORDER BY n;
UPDATE orders SET previous_id = id + 1, updated_at = updated_at WHERE id MOD 3 = 1;
INSERT INTO items (order_id, gift_order_id, tag)
SELECT id, IF(id MOD 2, NULL, id - 1), CONCAT(tag, ' ', n) FROM orders, (SELECT 1 AS n UNION SELECT 2) copies;
INSERT INTO `Order {Labels}` SELECT label, id FROM orders, (SELECT 'red' AS label UNION SELECT 'Blue') labels;
CREATE TRIGGER audited AFTER UPDATE ON orders FOR EACH ROW
  INSERT INTO audit VALUES (NEW.tag, 'it''s changed')
