-- An order and its three items.
BEGIN;
INSERT INTO orders (customer) VALUES (1) RETURNING id \gset
INSERT INTO items (order_id, sku, quantity) VALUES (:id, 'one', 1);
INSERT INTO items (order_id, sku, quantity) VALUES (:id, 'two', 1);
INSERT INTO items (order_id, sku, quantity) VALUES (:id, 'three', 1);
COMMIT;
