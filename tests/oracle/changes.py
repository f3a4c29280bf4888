"""DDL that both databases get between two steps: see rows.Row.

On MySQL and MariaDB a change that fails is not undone, so it has one statement that can fail.
"""

from oracle.rows import SHOW_GRANTS, Row, only_on

DUPLICATE = ("INSERT INTO items (tag, qty, note, {items.order_id}) "
             "VALUES ('new', 177, 'same', {orders1}), ('newer', 178, 'same', {orders1})")

BOTH = [
    Row("add a column", "ALTER TABLE items ADD colour varchar(9) DEFAULT 'red'", then="verify"),
    Row("add a table", "CREATE TABLE settings (name varchar(9) PRIMARY KEY)",
        "INSERT INTO settings VALUES ('theme')"),
    Row("add a plain index", "CREATE INDEX by_note ON orders (note)"),
    # Without `own`, InnoDB would drop the index that it made for the foreign key.
    Row("add an index on a link", "CREATE INDEX by_order ON items (order_id, note)",
        before=["CREATE INDEX own ON items (order_id)"]),
    Row("add a plain check", "ALTER TABLE orders ADD CONSTRAINT positive CHECK (qty > 0)",
        probes=["UPDATE orders SET qty = 0 WHERE tag = 'orders1'"]),
    Row("add a unique index on a link", "CREATE UNIQUE INDEX once ON items (order_id, note)",
        before=["CREATE INDEX own ON items (order_id)"], alone=True, probes=[DUPLICATE]),
    Row("grant a table", "GRANT SELECT ON items TO {reader}", then="verify"),
    Row("change a default", "ALTER TABLE orders ALTER note SET DEFAULT 'new'", then="verify",
        after="verify", before=["ALTER TABLE orders ALTER note SET DEFAULT 'old'"]),
    Row("revoke a table", "REVOKE SELECT ON orders FROM {guest}", then="verify", after="verify",
        before=["GRANT SELECT ON orders TO {guest}"]),
    Row("revoke a link", "REVOKE SELECT (order_id) ON items FROM {guest}", after="backfill",
        before=["GRANT SELECT (tag, order_id) ON items TO {guest}"], needs="!published",
        alone=True),
    Row("grant a link", "GRANT SELECT (tag, order_id) ON items TO {guest}", after="backfill",
        needs="postgresql !published", alone=True),
    Row("add a child of an upper-case key", "INSERT INTO items (tag, qty, order_id) "
        "SELECT 'items0', 88, id FROM orders WHERE tag = 'orders0'",
        before=["INSERT INTO orders (id, tag, qty) "
                "VALUES ('0190A3C2-7B1E-7C3D-8E4F-5A6B7C8D9E0F', 'orders0', 88)"],
        needs="uuid rollback", after="switch", alone=True),
    Row("drop a plain column", "ALTER TABLE items DROP spare",
        before=["ALTER TABLE items ADD spare integer"]),
]

POSTGRESQL = [
    Row("add a view", "CREATE VIEW links AS SELECT tag, order_id FROM items", then="verify"),
    Row("add a policy", "ALTER TABLE items ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY has_order ON items TO {clerk} USING (order_id IS NOT NULL)"),
    Row("comment on a link", "COMMENT ON COLUMN items.order_id IS 'changed'"),
    Row("widen a plain column", "ALTER TABLE items ALTER note TYPE varchar(60)"),
    Row("drop an index on a link", "DROP INDEX doomed",
        before=["CREATE INDEX doomed ON items (order_id, touched)"]),
    Row("rename an index on a link", "ALTER INDEX misnamed RENAME TO renamed",
        before=["CREATE INDEX misnamed ON items (touched, order_id)"], alone=True, after="switch"),
    Row("make an index unique", "DROP INDEX single",
        "CREATE UNIQUE INDEX single ON items (order_id, note)", after="switch", alone=True,
        before=["CREATE INDEX single ON items (order_id, note)"],
        probes=[DUPLICATE]),
    Row("require a link", "DELETE FROM items WHERE order_id IS NULL",
        "ALTER TABLE items ALTER order_id SET NOT NULL", after="backfill switch", alone=True,
        before=["ALTER TABLE items ALTER order_id DROP NOT NULL"]),
    Row("make a link optional", "ALTER TABLE items ALTER order_id DROP NOT NULL",
        after="backfill switch", alone=True,
        before=["DELETE FROM items WHERE order_id IS NULL",
                "ALTER TABLE items ALTER order_id SET NOT NULL"]),
    Row("drop a foreign key", "ALTER TABLE items DROP CONSTRAINT items_fk0", after="switch",
        alone=True, then="verify"),
    Row("change a foreign key's action", "ALTER TABLE items DROP CONSTRAINT items_fk0, "
        "ADD CONSTRAINT items_fk0 FOREIGN KEY (order_id) REFERENCES orders (id)",
        before=["ALTER TABLE items DROP CONSTRAINT items_fk0, ADD CONSTRAINT items_fk0 "
                "FOREIGN KEY (order_id) REFERENCES orders ON DELETE CASCADE"],
        after="switch", alone=True, then="verify"),
    Row("revoke a view", "REVOKE SELECT ON paid FROM {reader}", then="verify", after="verify",
        before=["CREATE VIEW paid AS SELECT id, qty FROM orders",
                "GRANT SELECT ON orders, paid TO {reader}"], alone=True),
    Row("replace a view",
        "CREATE OR REPLACE VIEW cheap AS SELECT id, tag FROM orders WHERE qty < 3",
        before=["CREATE VIEW cheap AS SELECT id, tag FROM orders WHERE qty < 6"],
        then="verify", after="verify", alone=True),
    Row("rename a column on the new search path", "ALTER TABLE orders RENAME touched TO seen",
        by_new_build=True, needs="published", then="verify", after="switch", alone=True,
        remedy=["ALTER TABLE orders RENAME touched TO seen", "DROP VIEW idmill_next.orders"]),
    Row("rename a plain column", "ALTER TABLE items RENAME touched TO seen", then="verify",
        alone=True),
]

INNODB = [
    Row("grant a link that has a twin", "GRANT SELECT (tag, order_id) ON items TO {guest}",
        before=[SHOW_GRANTS], after="backfill", needs="!same_names", alone=True),
    Row("add a view", "CREATE VIEW links AS SELECT tag, order_id FROM items", needs="same_names"),
    Row("widen a plain column", "ALTER TABLE items MODIFY note varchar(60)"),
    Row("rebuild a table", "ALTER TABLE items FORCE"),
    Row("truncate a child", "TRUNCATE stubs", needs="bigint", changed=["stubs.order_id"],
        before=["CREATE TABLE stubs (order_id {link_type} PRIMARY KEY, "
                "CONSTRAINT stubbed FOREIGN KEY (order_id) REFERENCES orders (id))",
                "INSERT INTO stubs VALUES ({orders1}), ({orders2})"], alone=True),
    Row("add a trigger", "CREATE TRIGGER counted AFTER DELETE ON orders FOR EACH ROW "
        "INSERT INTO audit VALUES (OLD.tag, 'deleted')"),
    Row("drop an index on a link", "DROP INDEX doomed ON items",
        before=["CREATE INDEX kept ON items (order_id)",
                "CREATE INDEX doomed ON items (touched, order_id)"]),
    Row("make an index unique",
        "ALTER TABLE items DROP INDEX single, ADD UNIQUE INDEX single (note, order_id)",
        before=["CREATE INDEX single ON items (note, order_id)"], after="switch", alone=True,
        probes=[DUPLICATE]),
    Row("require a link", "DELETE FROM items WHERE order_id IS NULL", "SET foreign_key_checks = 0",
        "ALTER TABLE items MODIFY order_id {link_type} NOT NULL", "SET foreign_key_checks = 1",
        before=["ALTER TABLE items MODIFY order_id {link_type}"], after="switch", alone=True,
        then="verify"),
    Row("comment on a link", "ALTER TABLE items MODIFY order_id {link_type} COMMENT 'changed'",
        before=["ALTER TABLE items MODIFY order_id {link_type}"], after="switch", alone=True),
    Row("drop a foreign key", "ALTER TABLE items DROP FOREIGN KEY items_fk0", after="switch",
        alone=True, then="verify"),
]

CHANGES = BOTH + only_on("postgresql", POSTGRESQL) + only_on("innodb", INNODB)
