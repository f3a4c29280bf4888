"""What cannot be done safely is refused with its reason, before anything changes."""

import pytest

from support.migration import SMALL_SCHEMA, Migration, definitions

SCHEMA = "SELECT count(*) FROM pg_attribute UNION ALL SELECT count(*) FROM pg_trigger"

# For each code: what to do to the schema, the options, and what the refusal must name.
PLAN_REFUSALS = {
    "unsupported-schema": [
        ("CREATE TABLE t (a int, b int, PRIMARY KEY (a, b))", "--table t", "s.t"),
        ("CREATE TABLE t (a int PRIMARY KEY) PARTITION BY HASH (a)", "--table t", "s.t"),
        ("CREATE TABLE t (a int)", "--table t", "s.t"),
        ("CREATE TABLE t (a text PRIMARY KEY)", "--table t", "s.t text"),
        ("CREATE TABLE t (a int PRIMARY KEY DEFERRABLE)", "--table t", "s.t"),
        ("CREATE VIEW t AS SELECT 1", "--table t", "s.t"),
        ("ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", "", "s.orders"),
        ("ALTER TABLE items ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", "", "s.items"),
        ("ALTER TABLE items ADD CONSTRAINT few CHECK (n < 5) NOT VALID", "", "few"),
        ("CREATE TABLE old_orders () INHERITS (orders)", "", "s.orders"),
        ("CREATE TABLE t (); CREATE TABLE u (a int REFERENCES orders) INHERITS (t)", "", "s.t"),
        ("CREATE TABLE t (order_id bigint) INHERITS (items)", "", "s.t"),
        ("CREATE RULE r AS ON UPDATE TO items DO INSTEAD NOTHING", "", "s.items UPDATE"),
        ("ALTER TABLE items ADD a int DEFAULT 1 REFERENCES orders", "", "s.items.a"),
        ("ALTER TABLE items ALTER order_id SET DEFAULT pg_backend_pid()", "", "s.items.order_id"),
        ("ALTER TABLE items ADD order_uid text", "", "order_uid"),
        ("ALTER TABLE items DROP CONSTRAINT items_pkey; CREATE PUBLICATION p FOR TABLE items", "",
         "s.items"),
        ("CREATE PUBLICATION p FOR TABLE orders (id, name)", "", "s.orders"),
        ("UPDATE orders SET created_at = '1969-12-31' WHERE id = 17", "--created-at created_at",
         "created_at 17"),
        ("", "--adopt --column name", "--adopt name"),
        ("ALTER TABLE orders ADD uid uuid DEFAULT '00000000-0000-4000-8000-000000000000'",
         "--adopt", "uid"),
        ("", "--references orders.name", "s.orders.name text"),
        ("", "--created-at name", "s.orders.name"),
    ],
    "not-found": [
        ("", "--table Missing", "Missing"),
        ("", "--table a..b", "a..b"),
        ("", "--created-at nothing", "s.orders.nothing"),
    ],
    "bad-option": [("", "--references items", "--references TABLE.COLUMN")],
    "nothing-to-migrate": [("CREATE TABLE t (a uuid PRIMARY KEY)", "--table t", "s.t")],
}


@pytest.mark.parametrize("code", PLAN_REFUSALS)
def test_plan_and_expand_refuse(idmill, db, code):
    for sql, options, names in PLAN_REFUSALS[code]:
        db.execute("DROP SCHEMA IF EXISTS s CASCADE", "DROP PUBLICATION IF EXISTS p",
                   "CREATE SCHEMA s", "ALTER ROLE CURRENT_USER SET search_path = s",
                   "SET search_path = s", SMALL_SCHEMA, sql)
        before = db.rows(SCHEMA)
        migration = Migration(idmill, db, *options.split(),
                              table=None if "--table" in options else "orders")
        for step in ["plan", "expand"]:
            migration.refuses(code, step, naming=names.split())
        assert db.rows(SCHEMA) == before


def test_other_engines_and_other_users_are_refused(idmill, small, postgresql, sqlite):
    Migration(idmill, sqlite).refuses("unsupported-server", "plan")
    stranger = postgresql.role("ALL ON orders, items")
    Migration(idmill, stranger).refuses("unsupported-schema", "plan", naming=["public.orders"])
    idmill.fails(2, *small.arguments("plan", "--batch-size", "0"))
    idmill.fails(2, *small.arguments("plan", "--kind", "ulid"))


def test_a_step_takes_one_migration_at_a_time(idmill, small, db):
    db.execute("CREATE TABLE users (id serial PRIMARY KEY)")
    small("expand")
    Migration(idmill, db, table="users")("expand")
    small.refuses("other-migration", "backfill", "--table", "users",
                  naming=["public.orders", "public.users"])


CONTRACT_OBSTACLES = [
    ("CREATE VIEW v AS SELECT order_id + 1 FROM items", "DROP VIEW v", "view public.v"),
    ("CREATE POLICY mine ON orders USING (id > 0)", "DROP POLICY mine ON orders", "policy mine"),
    ("ALTER TABLE items ADD CONSTRAINT c CHECK (order_id > 0)",
     "ALTER TABLE items DROP CONSTRAINT c", "constraint c "),
    ("CREATE INDEX i ON orders ((id::text))", "DROP INDEX i", "index i "),
    ("CREATE INDEX j ON items (n) WHERE order_id = n", "DROP INDEX j", "index j "),
    ("ALTER TABLE items ADD CONSTRAINT e EXCLUDE (order_id WITH =)",
     "ALTER TABLE items DROP CONSTRAINT e", "constraint e "),
    ("ALTER TABLE orders ADD twice bigint GENERATED ALWAYS AS (id * 2) STORED",
     "ALTER TABLE orders DROP twice", "column twice"),
    ("CREATE TABLE shares (n bigint DEFAULT nextval('orders_id_seq'))", "DROP TABLE shares",
     "shares"),
    ("CREATE TABLE orders_id_map ()", "DROP TABLE orders_id_map", "orders_id_map"),
    ("ALTER TABLE items ADD CONSTRAINT u UNIQUE (order_id) DEFERRABLE, ADD UNIQUE (n, order_id);"
     "CREATE TABLE g (order_id bigint REFERENCES orders) PARTITION BY HASH (order_id)",
     "DROP TABLE g", "public.g"),
    ("CREATE FUNCTION items_of(bigint) RETURNS bigint LANGUAGE sql "
     "AS 'SELECT count(*) FROM items WHERE order_id = $1'", "DROP FUNCTION items_of", "items_of"),
]


def test_contract_names_all_that_it_cannot_rebuild(small, db):
    db.execute(*(create for create, _, _ in CONTRACT_OBSTACLES))
    small.through("switch")
    small.refuses("dependent-objects", "contract", "--yes",
                  naming=[name for _, _, name in CONTRACT_OBSTACLES])
    assert small.stage() == "switched"

    db.execute(*(drop for _, drop, _ in CONTRACT_OBSTACLES))
    small("contract", "--yes")
    assert definitions(db, "items")["u"] == "UNIQUE (order_uid) DEFERRABLE"
    assert definitions(db, "items")["items_n_order_id_key"] == "UNIQUE (n, order_uid)"


def test_rollback_names_what_was_built_on_the_uuids(small, db):
    small.through("switch")
    db.execute("CREATE VIEW v AS SELECT order_uid FROM items",
               "CREATE TABLE newer (o uuid REFERENCES orders)")
    small.refuses("dependent-objects", "rollback", naming=["public.v", "newer_o_fkey"])
    assert small.stage() == "switched"


@pytest.mark.parametrize("damage, names, backfill_mends", [
    ("UPDATE orders SET uid = NULL WHERE id = 3", ["orders.uid", "1 row", "id 3"], 1),
    ("UPDATE items SET order_uid = NULL WHERE n > 18", ["items.order_uid", "2 rows"], 1),
    ("UPDATE items SET order_id = 4 WHERE n = 3", ["items.order_uid", "1 row"], 1),
    ("DELETE FROM orders WHERE id = 3", ["items.order_uid", "order_id 3"], 0),
    ("DROP INDEX orders_uid_idmill_idx; UPDATE orders SET uid = (SELECT uid FROM orders LIMIT 1)",
     ["orders.uid"], 0),
    ("ALTER TABLE items DISABLE TRIGGER USER", ["public.items"], 0),
    ('ALTER TABLE items DISABLE TRIGGER "~idmill 2+ order_uid"', ["public.items", "INSERT"], 0),
    ('DROP TRIGGER "~idmill 1+ uid" ON orders', ["public.orders", "INSERT"], 0),
    ("RESET session_replication_role; ALTER TABLE items ALTER CONSTRAINT items_order_id_fkey "
     "INITIALLY DEFERRED; INSERT INTO items (order_id) VALUES (77); INSERT INTO orders VALUES (77)",
     ["items.order_uid", "1 row"], 1),
])
def test_verify_and_switch_find_damage(small, postgresql, damage, names, backfill_mends):
    small.through("verify")
    postgresql.execute("SET session_replication_role = replica", damage)
    small.refuses("verification-failed", "verify", naming=names)
    small.refuses("verification-failed", "switch", naming=names)
    if backfill_mends:
        small.through("switch", start="backfill")


def test_binary_is_for_mariadb(small):
    small.refuses("bad-option", "expand", "--binary", naming=["MariaDB"])
