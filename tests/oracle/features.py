"""What a schema may have on top of its tables: see rows.Row.

Every schema has `orders`, which is migrated, `items` with its link order_id, and `audit`. The plain
columns are in model.PLAIN_COLUMNS. Views are compared without a probe.
"""

from dataclasses import replace

from oracle.rows import SHOW_GRANTS, Probe, Row, only_on


def trigger(name, event, body):
    """A PostgreSQL row trigger, with its function."""
    return (f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body}; "
            "RETURN coalesce(NEW, OLD); END $$",
            f"CREATE TRIGGER {name} {event} FOR EACH ROW EXECUTE FUNCTION {name}()")


def policy(table, name, definition):
    return (f"GRANT SELECT ON {table} TO {{reader}}",
            f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY",
            f"CREATE POLICY {name} ON {table} {definition}")


SOLD = ("SELECT o.id, o.tag, i.tag AS item, i.order_id "
        "FROM orders o JOIN items i ON i.order_id = o.id")
ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
ADD_ULID_ORDER = f"INSERT INTO orders (id, tag, qty) VALUES ('{ULID}', 'orders0', 88)"
INSERT_WITHOUT_LINK = ("INSERT INTO items (tag, qty) VALUES ('new', 77); "
                       "SELECT {items.order_id} FROM items WHERE tag = 'new'")
SAVE = ("UPDATE items SET %s, qty = 177 WHERE tag = 'items1'; "
        "SELECT {items.order_id} FROM items WHERE tag = 'items1'")
SECOND_SAVE = Probe(SAVE % "{items.order_id} = {orders1}",
                    with_both_halves=SAVE % "order_id = {orders1}, order_uid = NULL")
# On MySQL and MariaDB, contract refuses while a view or trigger names a column that will go.
NAMES_STAY = "same_names"

BOTH = [
    Row("table grants", "GRANT SELECT ON orders TO {reader}",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON orders TO {clerk}",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON items TO {clerk}"),
    Row("column grants", "GRANT SELECT (tag, order_id), UPDATE (order_id) ON items TO {guest}",
        needs="postgresql !published"),
    Row("plain check", "ALTER TABLE items ADD CONSTRAINT few CHECK (qty < 1000)",
        probes=["UPDATE items SET qty = qty + 1000"]),
    Row("view without keys", "CREATE VIEW big AS SELECT tag, qty FROM orders WHERE qty > 2",
        "GRANT SELECT ON big TO {guest}"),
    Row("link with a default", "UPDATE items SET order_id = {orders1} WHERE order_id IS NULL",
        "ALTER TABLE items ALTER order_id SET DEFAULT {orders2}", needs="!uuid", alone=True,
        probes=[INSERT_WITHOUT_LINK]),
    Row("text link with a default", ADD_ULID_ORDER,
        f"ALTER TABLE items ALTER order_id SET DEFAULT '{ULID}'", needs="uuid", alone=True,
        probes=[INSERT_WITHOUT_LINK]),
    Row("view that orders by the key",
        "CREATE VIEW latest AS SELECT tag FROM orders ORDER BY id DESC LIMIT 3",
        needs="v4", alone=True),
    Row("view of the key as text",
        "CREATE VIEW numbers AS SELECT tag, concat('INV-', id) AS number FROM orders "
        "WHERE tag = 'orders1'", needs="!uuid", alone=True),
    Row("second save of both halves", needs="postgresql rekey !keep_names", alone=True,
        probes=[SECOND_SAVE]),
    Row("insert by position", "CREATE TABLE places (order_id integer, qty integer, "
        "FOREIGN KEY (order_id) REFERENCES orders (id))",
        needs="postgresql bigint", alone=True, by_position=True, changed=["places.order_id"],
        probes=[Probe(
            "INSERT INTO places VALUES ({orders1}, {orders2}); SELECT order_id, qty FROM places",
            may_fail=True)]),
]

POSTGRESQL = [
    Row("join view", f"CREATE VIEW sold WITH (security_barrier) AS {SOLD}",
        "COMMENT ON VIEW sold IS 'what was sold'",
        "CREATE VIEW sold_twice AS SELECT order_id, count(*) FROM sold GROUP BY order_id",
        needs="!uuid"),
    Row("join view of text keys", f"CREATE VIEW sold AS {SOLD}", needs="uuid", alone=True),
    Row("view grouped by the key", "CREATE VIEW totals AS SELECT o.id, o.tag, sum(i.qty) "
        "FROM orders o LEFT JOIN items i ON i.order_id = o.id GROUP BY o.id",
        needs="!published !uuid"),
    Row("materialized view", "CREATE MATERIALIZED VIEW firsts AS SELECT id, tag FROM orders "
        "WHERE tag = 'orders1' OR tag = 'orders2'", "CREATE UNIQUE INDEX firsts_id ON firsts (id)"),
    Row("view with a check option",
        "CREATE VIEW small AS SELECT order_id, tag, qty FROM items WHERE qty < 500 "
        "WITH CHECK OPTION", probes=["UPDATE small SET qty = qty + 500"]),
    Row("policy on a plain column", *policy("orders", "odd", "USING (qty % 2 = 1)")),
    Row("policy through a link", "GRANT SELECT ON orders TO {reader}", *policy(
        "items", "ordered", "TO {reader} USING (EXISTS (SELECT FROM orders o "
        "WHERE o.id = order_id AND o.qty > 2))"), needs="!uuid"),
    Row("domain", "CREATE DOMAIN grade AS integer DEFAULT 3 CHECK (VALUE BETWEEN 1 AND 5)",
        "ALTER TABLE orders ADD grade grade", probes=["UPDATE orders SET grade = 6"]),
    Row("generated column",
        "ALTER TABLE items ADD twice integer GENERATED ALWAYS AS (qty * 2) STORED"),
    Row("check on a link", "ALTER TABLE items ADD CONSTRAINT linked "
        "CHECK (order_id IS NOT NULL OR qty < 50)"),
    Row("partial and covering indexes",
        "CREATE INDEX linked_items ON items (qty DESC) INCLUDE (order_id) "
        "WHERE order_id IS NOT NULL",
        "CREATE INDEX hashed_items ON items USING hash (order_id)"),
    Row("comments and options", "COMMENT ON COLUMN items.order_id IS 'its order'",
        "COMMENT ON CONSTRAINT items_fk0 ON items IS 'belongs'",
        "COMMENT ON INDEX orders_pkey IS 'the key'",
        "ALTER TABLE items ALTER order_id SET STATISTICS 50, ALTER order_id SET (n_distinct = 5)",
        "ALTER TABLE orders CLUSTER ON orders_pkey, REPLICA IDENTITY USING INDEX orders_pkey"),
    Row("update trigger",
        *trigger("touch", "BEFORE UPDATE ON orders", "NEW.touched := NEW.touched + 1")),
    Row("audit trigger", *trigger("audited", "AFTER INSERT OR UPDATE OR DELETE ON items",
                                  "INSERT INTO audit VALUES (coalesce(NEW.tag, OLD.tag), TG_OP)")),
    Row("trigger on a change of link", *trigger(
        "moved", "AFTER UPDATE ON items", "INSERT INTO audit VALUES (NEW.tag, 'moved')")[:1],
        "CREATE TRIGGER moved AFTER UPDATE ON items FOR EACH ROW "
        "WHEN (NEW.order_id IS DISTINCT FROM OLD.order_id) EXECUTE FUNCTION moved()",
        needs="!uuid"),
    Row("trigger on UPDATE OF a link", *trigger(
        "relinked", "AFTER UPDATE OF order_id ON items",
        "INSERT INTO audit VALUES (NEW.tag, 'relinked')"),
        probes=["UPDATE items SET {items.order_id} = {orders2} WHERE tag = 'items1'; "
                "SELECT * FROM audit"]),
    Row("function that joins", "CREATE FUNCTION items_of(wanted text) RETURNS bigint LANGUAGE sql "
        "AS $$ SELECT count(*) FROM orders o JOIN items ON order_id = o.id WHERE o.tag = wanted $$",
        needs="same_names", probes=["SELECT tag, items_of(tag) FROM orders"]),
    Row("function that names a lost column", "CREATE FUNCTION linked() RETURNS bigint "
        "LANGUAGE sql AS $$ SELECT count(order_id) FROM items $$",
        needs="!same_names", alone=True, probes=["SELECT linked()"]),
    Row("trigger that names a lost column", *trigger(
        "logged", "AFTER INSERT ON items",
        "INSERT INTO audit VALUES (NEW.tag, (NEW.order_id IS NULL)::text)"),
        needs="!same_names", alone=True),
    Row("trigger that reads a link", *trigger(
        "stamp", "BEFORE INSERT ON items", "NEW.note := (NEW.order_id IS NULL)::text"),
        needs="same_names", alone=True),
    Row("function that returns rows", "CREATE FUNCTION first_items() RETURNS SETOF items "
        "LANGUAGE sql AS $$ SELECT * FROM public.items WHERE qty < 3 $$",
        probes=["SELECT tag, qty FROM first_items()"]),
    Row("policy on the key as text", "INSERT INTO audit VALUES ('order:' || {orders2}, 'hidden')",
        *policy("orders", "hide", "USING (NOT EXISTS (SELECT FROM audit a "
                "WHERE a.tag = 'order:' || id))"), needs="rekey", alone=True),
    Row("policy on a text key's spelling", "ALTER TABLE orders ALTER id TYPE varchar(36)",
        ADD_ULID_ORDER,
        *policy("orders", "hide", f"USING (id <> '{ULID}')"), needs="uuid", alone=True),
    Row("view with an INSTEAD OF trigger", "CREATE VIEW live AS SELECT id, tag FROM orders",
        *trigger("soft", "INSTEAD OF DELETE ON live",
                 "UPDATE public.orders SET note = 'gone' WHERE tag = OLD.tag"), alone=True,
        probes=["INSERT INTO orders (tag, qty) VALUES ('new', 77); "
                "DELETE FROM live WHERE tag = 'new'; SELECT tag, note FROM orders"]),
    Row("view with a default", "CREATE VIEW noted AS SELECT id, tag, qty, note FROM orders",
        "ALTER VIEW noted ALTER note SET DEFAULT 'by view'", alone=True,
        probes=["INSERT INTO noted (tag, qty) VALUES ('new', 77); SELECT tag, note FROM orders"]),
    Row("role that has only a view", "CREATE VIEW shown AS SELECT id, tag FROM orders",
        "GRANT SELECT ON shown TO {guest}"),
    Row("link of a domain", "CREATE DOMAIN reference AS text CHECK (VALUE <> {orders3})",
        "UPDATE items SET order_id = {orders1} WHERE tag = 'items3'",
        "ALTER TABLE items ALTER order_id TYPE reference", needs="uuid", alone=True,
        probes=["UPDATE items SET order_id = {orders3} WHERE tag = 'items1'"]),
    Row("unlogged sequence", "CREATE TABLE tickets (id integer GENERATED ALWAYS AS IDENTITY "
        "PRIMARY KEY)", "ALTER SEQUENCE tickets_id_seq SET UNLOGGED", needs="bigint", alone=True,
        options=["--table=tickets"], changed=["tickets.id"]),
    Row("comment on a NOT NULL", "DO $$ BEGIN "
        "IF current_setting('server_version_num')::integer >= 180000 THEN "
        "COMMENT ON CONSTRAINT orders_id_not_null ON orders IS 'always'; END IF; END $$"),
    Row("statistics", "CREATE STATISTICS together ON order_id, qty FROM items", "ANALYZE items"),
    Row("partly followed polymorphic link",
        "CREATE TABLE likes (record_type text NOT NULL, record_id bigint NOT NULL, "
        "UNIQUE (record_type, record_id))",
        "CREATE TABLE posts (id serial PRIMARY KEY)", "INSERT INTO posts DEFAULT VALUES",
        "INSERT INTO likes VALUES ('Order', {orders1}), ('Post', 1)", needs="rekey !keep_names",
        alone=True, options=["--references=likes.record_id=orders:Order"],
        changed=["likes.record_id"], ignores=["likes"],
        probes=["INSERT INTO likes (record_type, {likes.record_id}) VALUES ('Order', {orders1})"]),
]

INNODB = [
    Row("column grants under kept names",
        "GRANT SELECT (tag, order_id), UPDATE (order_id) ON items TO {guest}", needs=NAMES_STAY),
    Row("column grants that a twin lacks", SHOW_GRANTS,
        "GRANT SELECT (tag, order_id) ON items TO {guest}", needs="!same_names", alone=True),
    Row("second save that may fail", needs="rekey !keep_names", alone=True,
        probes=[replace(SECOND_SAVE, may_fail=True)]),
    Row("join view", f"CREATE VIEW sold AS {SOLD}", "GRANT SELECT ON sold TO {guest}",
        needs=NAMES_STAY),
    Row("view that names a lost column", f"CREATE VIEW sold AS {SOLD}",
        needs="!same_names", alone=True),
    Row("update trigger", "CREATE TRIGGER touch BEFORE UPDATE ON orders FOR EACH ROW "
        "SET NEW.touched = NEW.touched + 1"),
    Row("audit triggers", *(
        f"CREATE TRIGGER audit_{event} AFTER {event} ON items FOR EACH ROW "
        f"INSERT INTO audit VALUES (NEW.tag, '{event}')" for event in ["insert", "update"])),
    Row("trigger that reads a link", "CREATE TRIGGER stamp BEFORE INSERT ON items "
        "FOR EACH ROW SET NEW.note = (SELECT tag FROM orders WHERE id = NEW.order_id)",
        needs=NAMES_STAY),
    Row("function that joins", "CREATE FUNCTION items_of(wanted varchar(30)) RETURNS int "
        "READS SQL DATA RETURN (SELECT count(*) FROM orders o JOIN items ON order_id = o.id "
        "WHERE o.tag = wanted)", needs=NAMES_STAY,
        probes=["SELECT tag, items_of(tag) FROM orders"]),
    Row("function that names a lost column", "CREATE FUNCTION linked() RETURNS int "
        "READS SQL DATA RETURN (SELECT count(order_id) FROM items)",
        needs="!same_names", alone=True, probes=["SELECT linked()"]),
    Row("trigger that keeps a key in an integer",
        "CREATE TRIGGER remember BEFORE INSERT ON items FOR EACH ROW BEGIN DECLARE parent bigint; "
        "SET parent = NEW.order_id; "
        "SET NEW.note = (SELECT max(tag) FROM orders WHERE id = parent); END",
        needs=f"{NAMES_STAY} rekey", alone=True),
    Row("descending index with a comment",
        "CREATE INDEX newest ON items (order_id DESC, note(5)) COMMENT 'by (`order_id`)'"),
    Row("stored column", "ALTER TABLE orders ADD twice int AS (qty * 2) STORED"),
    Row("virtual column", "ALTER TABLE items ADD thrice int AS (qty * 3) VIRTUAL",
        alone=True, by_position=True),
    Row("indexed virtual column",
        "ALTER TABLE orders ADD next int AS (qty + 1) VIRTUAL, ADD KEY by_next (next)",
        alone=True),
    Row("full-text indexes", "ALTER TABLE orders ADD FULLTEXT order_words (tag)",
        "ALTER TABLE items ADD FULLTEXT item_words (tag, note)", alone=True,
        probes=["SELECT tag FROM orders WHERE MATCH (tag) AGAINST ('orders*' IN BOOLEAN MODE)"]),
    Row("spatial index", "ALTER TABLE orders ADD place point",
        "UPDATE orders SET place = point(qty, 2)",
        "ALTER TABLE orders MODIFY place point NOT NULL DEFAULT (point(1, 2))",
        "ALTER TABLE orders ADD SPATIAL KEY near (place)", alone=True),
    Row("counter beyond the last row", "ALTER TABLE orders AUTO_INCREMENT = 1500", needs="bigint",
        probes=["INSERT INTO orders (tag, qty) VALUES ('new', 77); "
                "SELECT id >= 1500, id = last_insert_id() FROM orders WHERE tag = 'new'"]),
    Row("checks of the server's naming", "ALTER TABLE orders ADD CHECK (qty < 2000)",
        "ALTER TABLE items ADD CHECK (tenant > 0)", probes=["UPDATE items SET tenant = 0"]),
    Row("table options", "ALTER TABLE orders COMMENT 'it''s sold', STATS_PERSISTENT = 0",
        "ALTER TABLE items ROW_FORMAT = COMPACT, ADD hidden int DEFAULT 4 INVISIBLE"),
    Row("ordered triggers",
        "CREATE TRIGGER second BEFORE UPDATE ON items FOR EACH ROW "
        "SET NEW.touched = NEW.touched + 1",
        "CREATE TRIGGER first BEFORE UPDATE ON items FOR EACH ROW PRECEDES second "
        "SET NEW.touched = NEW.touched MOD 100 * 2"),
    Row("column dropped instantly", "ALTER TABLE items ADD old int FIRST",
        "ALTER TABLE items DROP old"),
    Row("view that compares a link with 0",
        "CREATE VIEW unlinked AS SELECT tag FROM items WHERE order_id = 0",
        needs=f"{NAMES_STAY} rekey", alone=True),
    Row("copy made with LIKE", needs="rekey", alone=True, probes=[Probe(
        "DROP TEMPORARY TABLE IF EXISTS copied; CREATE TEMPORARY TABLE copied LIKE orders; "
        "INSERT IGNORE INTO copied (tag, qty) SELECT tag, qty FROM orders; SELECT tag FROM copied",
        may_fail=True)]),
]

FEATURES = BOTH + only_on("postgresql", POSTGRESQL) + only_on("innodb", INNODB)
