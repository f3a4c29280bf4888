-- One of each shape that a migration supports. Every child's `tag` is that of its parent.
CREATE TABLE orders (
  id bigserial,
  tag text NOT NULL,
  created_at timestamptz DEFAULT clock_timestamp(),
  total integer NOT NULL DEFAULT 0,
  touched integer NOT NULL DEFAULT 0,
  previous_id bigint,
  previous_tag text,
  CONSTRAINT orders_pkey PRIMARY KEY (id) WITH (fillfactor = 80),
  FOREIGN KEY (previous_id) REFERENCES orders ON DELETE SET NULL ON UPDATE CASCADE,
  CONSTRAINT not_its_own CHECK (previous_id <> id));
ALTER TABLE orders CLUSTER ON orders_pkey, REPLICA IDENTITY USING INDEX orders_pkey;
COMMENT ON CONSTRAINT orders_pkey ON orders IS 'the key';
COMMENT ON INDEX orders_pkey IS 'the key''s index';

CREATE TABLE items (
  id bigserial PRIMARY KEY,
  order_id bigint NOT NULL REFERENCES orders ON DELETE CASCADE ON UPDATE CASCADE,
  tag text NOT NULL,
  gift_order_id integer REFERENCES orders ON DELETE SET NULL (gift_order_id) ON UPDATE CASCADE,
  gift_tag text);
CREATE INDEX items_order ON items (order_id);
CREATE INDEX items_gifts ON items (gift_order_id DESC, tag) WHERE gift_order_id IS NOT NULL;
COMMENT ON CONSTRAINT items_order_id_fkey ON items IS 'its order';

CREATE TABLE "Order ""Labels""" (
  "orderId" bigint REFERENCES orders ON DELETE CASCADE ON UPDATE CASCADE
    DEFERRABLE INITIALLY DEFERRED,
  label text,
  tag text NOT NULL,
  PRIMARY KEY ("orderId", label));

CREATE TABLE events (
  region integer,
  order_id bigint NOT NULL REFERENCES orders ON DELETE CASCADE ON UPDATE CASCADE,
  tag text NOT NULL,
  serial bigserial,
  PRIMARY KEY (order_id, region, serial)) PARTITION BY LIST (region);
CREATE TABLE events_0 PARTITION OF events FOR VALUES IN (0);
CREATE TABLE events_rest PARTITION OF events DEFAULT PARTITION BY HASH (serial);
CREATE TABLE events_1 PARTITION OF events_rest FOR VALUES WITH (MODULUS 1, REMAINDER 0);

CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS
  $$ BEGIN NEW.touched := NEW.touched + 1; RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION touch();

INSERT INTO orders (tag, created_at, previous_id, previous_tag)
SELECT 'o' || n, '2021-03-27 12:00:00.123456Z'::timestamptz + n * interval '37 hours 1.0017 seconds',
  nullif(n / 2, 0), 'o' || n / 2
FROM generate_series(1, 200) n;
INSERT INTO items (order_id, tag, gift_order_id, gift_tag)
SELECT id, tag, previous_id, previous_tag FROM orders, generate_series(1, 2);
INSERT INTO "Order ""Labels""" SELECT id, 'new', tag FROM orders;
INSERT INTO events SELECT id % 2, id, tag FROM orders;
