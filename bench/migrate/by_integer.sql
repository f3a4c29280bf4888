-- The application before it changes. Half of its transactions take the tables in each order.
\set n random(1, :parents)
\set parent_first random(0, 1)
BEGIN;
\if :parent_first
INSERT INTO orders (customer) VALUES (1) RETURNING id AS new_id \gset
INSERT INTO items (order_id, sku, quantity) VALUES (:new_id, 'new', 1);
\else
INSERT INTO items (order_id, sku, quantity) VALUES (:n, 'more', 1);
UPDATE orders SET total = total + 1 WHERE id = :n;
\endif
SELECT sum(quantity) FROM items WHERE order_id = :n;
COMMIT;
