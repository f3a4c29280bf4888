-- :parents orders, one a second from 2020 on, with three items each.
CREATE TABLE orders (
  id bigserial, customer integer NOT NULL, total numeric(12, 2) NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL DEFAULT now());
CREATE TABLE items (id bigserial, order_id bigint NOT NULL, sku text NOT NULL, quantity integer);

INSERT INTO orders (customer, created_at)
SELECT n % 50000, to_timestamp(1577836800 + n) FROM generate_series(1, :parents) n;
INSERT INTO items (order_id, sku, quantity)
SELECT 1 + n / 3, 'sku-' || n % 9973, 1 FROM generate_series(0, 3 * :parents - 1) n;

ALTER TABLE orders ADD PRIMARY KEY (id);
ALTER TABLE items ADD PRIMARY KEY (id), ADD FOREIGN KEY (order_id) REFERENCES orders;
CREATE INDEX ON items (order_id);
VACUUM ANALYZE orders, items;
