CREATE TABLE orders (id serial PRIMARY KEY, name text, touched int DEFAULT 0,
                     created_at timestamptz DEFAULT '2020-01-01Z');
CREATE TABLE items (order_id int NOT NULL REFERENCES orders ON DELETE CASCADE, name text, part int)
  PARTITION BY LIST (part);
CREATE TABLE items_all PARTITION OF items DEFAULT;
CREATE INDEX ON items (order_id, name);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
  AS $$ BEGIN NEW.touched := NEW.touched + 1; RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION touch();
INSERT INTO orders (name) VALUES ('a'), ('b'), ('c');
INSERT INTO items SELECT id, name FROM orders;
