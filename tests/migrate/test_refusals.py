"""What cannot be done safely is refused with its reason, before anything changes."""

import pytest

from support.migration import SMALL_SCHEMA, Migration, definitions

SCHEMA = "SELECT count(*) FROM pg_attribute UNION ALL SELECT count(*) FROM pg_trigger"

PLAN_REFUSALS = [
    ("CREATE TABLE t (a int, b int, PRIMARY KEY (a, b))", "--table t", "composite"),
    ("CREATE TABLE t (a int PRIMARY KEY) PARTITION BY HASH (a)", "--table t", "partitioned"),
    ("CREATE TABLE t (a int)", "--table t", "no primary key"),
    ("CREATE TABLE t (a text PRIMARY KEY)", "--table t", "is text"),
    ("CREATE TABLE t (a int PRIMARY KEY DEFERRABLE)", "--table t", "deferrable"),
    ("CREATE VIEW t AS SELECT 1", "--table t", "not an ordinary table"),
    ("", "--table Missing", "no table Missing"),
    ("", "--table a..b", "no table a..b"),
    ("ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", "", "forced row"),
    ("ALTER TABLE items ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", "", "forced row"),
    ("ALTER TABLE items ADD CONSTRAINT few CHECK (n < 5) NOT VALID", "", "constraint few"),
    ("CREATE TABLE old_orders () INHERITS (orders)", "", "inheritance"),
    ("CREATE TABLE t (); CREATE TABLE u (a int REFERENCES orders) INHERITS (t)", "", "inheritance"),
    ("CREATE TABLE t (order_id bigint) INHERITS (items)", "", "inheritance"),
    ("CREATE RULE r AS ON UPDATE TO items DO INSTEAD NOTHING", "", "rule on UPDATE"),
    ("ALTER TABLE items ADD a int DEFAULT 1 REFERENCES orders", "", "has a default"),
    ("ALTER TABLE items ALTER order_id SET DEFAULT pg_backend_pid()", "", "has a default"),
    ("ALTER TABLE items ADD order_uid text", "", "name is taken"),
    ("ALTER TABLE items DROP CONSTRAINT items_pkey; CREATE PUBLICATION p FOR TABLE items", "",
     "without a replica identity"),
    ("CREATE PUBLICATION p FOR TABLE orders (id, name)", "", "column list"),
    ("UPDATE orders SET created_at = '1969-12-31' WHERE id = 7", "--created-at created_at", "id 7"),
    ("", "--created-at name", "not a timestamp"),
    ("", "--created-at nothing", "no column public.orders.nothing"),
    ("", "--adopt --column name", "existing uuid column"),
    ("ALTER TABLE orders ADD uid uuid DEFAULT '00000000-0000-4000-8000-000000000000'", "--adopt",
     "repeated"),
    ("", "--references orders.name", "is text"),
    ("", "--references items", "TABLE.COLUMN"),
]


def test_plan_and_expand_refuse(idmill, db):
    for number, (sql, options, reason) in enumerate(PLAN_REFUSALS):
        db.execute("DROP SCHEMA IF EXISTS s CASCADE", "DROP PUBLICATION IF EXISTS p",
                   "CREATE SCHEMA s", "ALTER ROLE CURRENT_USER SET search_path = s",
                   "SET search_path = s", SMALL_SCHEMA, sql)
        before = db.rows(SCHEMA)
        table = [] if "--table" in options else ["--table", "orders"]
        for step in ["plan", "expand"]:
            message = idmill.fails(1, "db", "migrate", step, db.url, *table, *options.split())
            assert reason.replace("public.", "s.") in message, (number, sql)
        assert db.rows(SCHEMA) == before


def test_other_engines_and_other_users_are_refused(idmill, small, postgresql, tmp_path):
    assert "is for PostgreSQL, MySQL and MariaDB" in idmill.fails(
        1, "db", "migrate", "plan", f"sqlite:{tmp_path}/a.db", "--table", "t")
    stranger = postgresql.role("ALL ON orders, items")
    assert "connect as its owner" in Migration(idmill, stranger).fails("plan")
    idmill.fails(2, *small.arguments("plan", "--batch-size", "0"))
    idmill.fails(2, *small.arguments("plan", "--kind", "ulid"))


CONTRACT_OBSTACLES = [
    ("CREATE VIEW v AS SELECT order_id + 1 FROM items", "DROP VIEW v", "view public.v"),
    ("CREATE POLICY mine ON orders USING (id > 0)", "DROP POLICY mine ON orders", "policy mine"),
    ("ALTER TABLE items ADD CONSTRAINT c CHECK (order_id > 0)",
     "ALTER TABLE items DROP CONSTRAINT c", "constraint c on"),
    ("CREATE INDEX i ON orders ((id::text))", "DROP INDEX i", "index i on"),
    ("CREATE INDEX j ON items (n) WHERE order_id = n", "DROP INDEX j", "index j on"),
    ("ALTER TABLE items ADD CONSTRAINT e EXCLUDE (order_id WITH =)",
     "ALTER TABLE items DROP CONSTRAINT e", "constraint e on"),
    ("ALTER TABLE orders ADD twice bigint GENERATED ALWAYS AS (id * 2) STORED",
     "ALTER TABLE orders DROP twice", "column twice"),
    ("CREATE TABLE shares (n bigint DEFAULT nextval('orders_id_seq'))", "DROP TABLE shares",
     "uses the sequence"),
    ("CREATE TABLE orders_id_map ()", "DROP TABLE orders_id_map", "orders_id_map exists"),
    ("ALTER TABLE items ADD CONSTRAINT u UNIQUE (order_id) DEFERRABLE, ADD UNIQUE (n, order_id);"
     "CREATE TABLE g (order_id bigint REFERENCES orders) PARTITION BY HASH (order_id)",
     "DROP TABLE g", "public.g is partitioned by order_id"),
]


def test_contract_names_all_that_it_cannot_rebuild(small, db):
    db.execute(*(create for create, _, _ in CONTRACT_OBSTACLES), """
        CREATE FUNCTION items_of(bigint) RETURNS bigint LANGUAGE sql
        AS 'SELECT count(*) FROM items WHERE order_id = $1'""")
    small.through("switch")
    message = small.fails("contract", "--yes")
    assert [name for _, _, name in CONTRACT_OBSTACLES if name not in message] == []
    assert small.stage() == "switched"

    db.execute(*(drop for _, drop, _ in CONTRACT_OBSTACLES))
    result = small.idmill.run(*small.arguments("contract", "--yes"))
    assert result.returncode == 0, result.stderr
    assert "function public.items_of(bigint) may use public.items.order_id" in result.stderr
    assert definitions(db, "items")["u"] == "UNIQUE (order_uid) DEFERRABLE"
    assert definitions(db, "items")["items_n_order_id_key"] == "UNIQUE (n, order_uid)"


def test_rollback_names_what_was_built_on_the_uuids(small, db):
    small.through("switch")
    db.execute("CREATE VIEW v AS SELECT order_uid FROM items",
               "CREATE TABLE newer (o uuid REFERENCES orders)")
    message = small.fails("rollback")
    assert "view public.v" in message and "newer_o_fkey" in message
    assert small.stage() == "switched"


@pytest.mark.parametrize("damage, fault, backfill_mends", [
    ("UPDATE orders SET uid = NULL WHERE id = 3", "uid is missing in 1 row; the first has id 3", 1),
    ("UPDATE items SET order_uid = NULL WHERE n > 18", "order_uid is missing in 2 rows", 1),
    ("UPDATE items SET order_id = 4 WHERE n = 3", "another parent", 1),
    ("DELETE FROM orders WHERE id = 3", "refers to no parent", 0),
    ("DROP INDEX orders_uid_idmill_idx; UPDATE orders SET uid = (SELECT uid FROM orders LIMIT 1)",
     "repeated", 0),
    ("ALTER TABLE items DISABLE TRIGGER USER", "missing or disabled", 0),
    ('ALTER TABLE items DISABLE TRIGGER "~idmill 2+ order_uid"', "partner for INSERT", 0),
    ('DROP TRIGGER "~idmill 1+ uid" ON orders', "partner for INSERT", 0),
    ("RESET session_replication_role; ALTER TABLE items ALTER CONSTRAINT items_order_id_fkey "
     "INITIALLY DEFERRED; INSERT INTO items (order_id) VALUES (77); INSERT INTO orders VALUES (77)",
     "order_uid is missing in 1 row", 1),
])
def test_verify_and_switch_find_damage(small, postgresql, damage, fault, backfill_mends):
    small.through("verify")
    postgresql.execute("SET session_replication_role = replica", damage)
    assert fault in small.fails("verify")
    assert fault in small.fails("switch")
    if backfill_mends:
        small.through("switch", start="backfill")
