-- What a backfill does, for those who can stop their application.
BEGIN;
ALTER TABLE orders ADD uid uuid;
ALTER TABLE items ADD order_uid uuid;
UPDATE orders SET uid = (lpad(to_hex(floor(extract(epoch FROM created_at) * 1000)::bigint), 12, '0')
  || '7' || substr(gen_random_uuid()::text, 16))::uuid;
UPDATE items SET order_uid = uid FROM orders WHERE orders.id = order_id;
CREATE UNIQUE INDEX ON orders (uid);
CREATE INDEX ON items (order_uid);
COMMIT;
