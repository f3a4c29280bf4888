-- The same application once it uses UUIDs. It finds an order by the time in its v7.
\set ms (1577836800 + random(1, :parents)) * 1000
\set parent_first random(0, 1)
SELECT uid FROM orders WHERE uid >= rpad(lpad(to_hex(:ms::bigint), 12, '0'), 32, '0')::uuid
ORDER BY uid LIMIT 1 \gset
BEGIN;
\if :parent_first
INSERT INTO orders (customer) VALUES (1) RETURNING uid AS new_uid \gset
INSERT INTO items (order_uid, sku, quantity) VALUES (:new_uid, 'new', 1);
\else
INSERT INTO items (order_uid, sku, quantity) VALUES (:uid, 'more', 1);
UPDATE orders SET total = total + 1 WHERE uid = :uid;
\endif
SELECT sum(quantity) FROM items WHERE order_uid = :uid;
COMMIT;
