CREATE TABLE orders (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  tag VARCHAR(40) NOT NULL,
  previous_id INT,
  total INT NOT NULL DEFAULT 0,
  touched INT NOT NULL DEFAULT 0,
  UNIQUE KEY one_order (tag),
  CONSTRAINT follows FOREIGN KEY (previous_id) REFERENCES orders (id) ON DELETE SET NULL
);
CREATE TABLE items (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  tag VARCHAR(40) NOT NULL,
  order_id INT NOT NULL,
  gift_order_id INT,
  quantity INT NOT NULL DEFAULT 0,
  UNIQUE KEY one_item (tag),
  CONSTRAINT belongs FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE,
  CONSTRAINT gift FOREIGN KEY (gift_order_id) REFERENCES orders (id) ON DELETE SET NULL
);
CREATE TABLE labels (
  orderId INT NOT NULL,
  label VARCHAR(20) NOT NULL,
  uses INT NOT NULL DEFAULT 0,
  PRIMARY KEY (orderId, label),
  CONSTRAINT labelled FOREIGN KEY (orderId) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE notes (
  tag VARCHAR(40) PRIMARY KEY,
  item_id BIGINT NOT NULL,
  CONSTRAINT noted FOREIGN KEY (item_id) REFERENCES items (id) ON DELETE CASCADE
);
CREATE TABLE pins (
  tag VARCHAR(40) PRIMARY KEY,
  item_id BIGINT NOT NULL,
  CONSTRAINT pinned FOREIGN KEY (item_id) REFERENCES items (id)
);
CREATE TABLE audit (n INT AUTO_INCREMENT PRIMARY KEY, tag VARCHAR(40), what VARCHAR(40));
CREATE TABLE commits (clerk INT PRIMARY KEY, made INT NOT NULL);
INSERT INTO orders (id, tag)
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 120)
SELECT n, CONCAT('orders ', n) FROM numbers;
UPDATE orders SET previous_id = IF(id MOD 2, id + 12, id - 12) WHERE id MOD 5 = 0 AND id BETWEEN 13 AND 108;
INSERT INTO items (id, tag, order_id, gift_order_id)
SELECT id, CONCAT('items ', id), id, IF(id MOD 7 = 0 AND id > 12, id - 12, NULL) FROM orders;
INSERT INTO labels (orderId, label) SELECT id, 'red' FROM orders;
INSERT INTO notes SELECT CONCAT('notes ', id), id FROM items;
INSERT INTO pins SELECT CONCAT('pins ', id), id FROM items WHERE id MOD 11 = 0;
CREATE TRIGGER counted BEFORE UPDATE ON orders FOR EACH ROW SET NEW.touched = NEW.touched + 1;
CREATE TRIGGER order_changed AFTER UPDATE ON orders FOR EACH ROW
  INSERT INTO audit (tag, what) VALUES (NEW.tag, 'changed');
CREATE TRIGGER item_added AFTER INSERT ON items FOR EACH ROW
  INSERT INTO audit (tag, what) VALUES (NEW.tag, 'added');
CREATE TRIGGER item_removed AFTER DELETE ON items FOR EACH ROW
  INSERT INTO audit (tag, what) VALUES (OLD.tag, 'removed')
