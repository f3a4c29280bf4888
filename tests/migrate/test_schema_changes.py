"""Schemas that depend on more than their definitions, or that change between steps."""

import psycopg
import pytest

from support.migration import Migration, definitions, dump


@pytest.mark.parametrize("last", ["contract", "rollback"])
def test_foreign_keys_act_in_their_old_order(small, db, last):
    # The cascade deletes the row that the later key would refuse to leave.
    db.execute("DELETE FROM items",
               "CREATE TABLE notes (first_id bigint, order_id bigint REFERENCES orders "
               "ON DELETE CASCADE)",
               "ALTER TABLE notes ADD FOREIGN KEY (first_id) REFERENCES orders",
               "INSERT INTO notes SELECT id, id FROM orders")
    small.through("switch")
    db.execute("DELETE FROM orders WHERE name = 'o1'")
    small(last, "--yes")
    db.execute("DELETE FROM orders WHERE name = 'o2'")
    assert db.value("SELECT count(*) FROM notes") == 18


def test_contract_does_not_lose_a_foreign_key_made_after_switch(small, db):
    db.execute("CREATE TABLE notes (order_id bigint)")
    small("expand", "--references", "notes.order_id")
    small.through("switch", start="backfill")
    db.execute("ALTER TABLE notes ADD FOREIGN KEY (order_id) REFERENCES orders (id)",
               "ALTER TABLE items DROP CONSTRAINT items_order_id_fkey, "
               "ADD FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE")
    small.refuses("verification-failed", "contract", "--yes", naming=[
        "notes.order_uid", "notes_order_id_fkey", "items.order_uid", "items_order_id_fkey"])
    db.execute("ALTER TABLE notes ADD FOREIGN KEY (order_uid) REFERENCES orders",
               "ALTER TABLE items DROP CONSTRAINT items_order_uid_fkey, "
               "ADD FOREIGN KEY (order_uid) REFERENCES orders ON DELETE CASCADE")
    small("contract", "--yes")
    assert definitions(db, "items")["items_order_id_fkey"].endswith("ON DELETE CASCADE")
    assert definitions(db, "notes")["notes_order_id_fkey"].endswith("orders(uid)")


def test_a_dropped_integer_fails_no_write_and_its_twin_is_not_lost(small, db):
    db.execute("CREATE TABLE notes (order_id bigint REFERENCES orders INITIALLY DEFERRED)")
    small.through("verify")
    db.execute("ALTER TABLE items DROP order_id CASCADE",
               "BEGIN; INSERT INTO notes VALUES (99); INSERT INTO items (n) VALUES (0);"
               "INSERT INTO orders (id) VALUES (99); COMMIT")
    for step in ("switch", "rollback"):
        small.refuses("schema-changed", step, naming=["items.order_id", "order_uid"])
    db.execute("ALTER TABLE items RENAME order_uid TO kept")
    small.through("contract", start="switch")
    assert db.value("SELECT count(*) FROM items JOIN orders ON uid = kept") == 20


def test_plan_names_a_function_that_returns_a_widened_row(small, db):
    db.execute("CREATE FUNCTION listed() RETURNS SETOF items LANGUAGE sql "
               "AS 'SELECT id, order_id, n FROM items'")
    assert "function public.listed() returns rows of public.items" in small("plan")
    small("expand")
    with pytest.raises(psycopg.Error, match="return type mismatch"):
        db.execute("SELECT listed()")


def test_plan_says_what_a_subscriber_needs_at_each_step(small, db):
    db.execute("CREATE PUBLICATION feed FOR TABLE orders")
    assert ("add uid to that table on each subscriber; at switch, make uid its replica identity; "
            "at contract, drop the integers there") in " ".join(small("plan").split())


@pytest.mark.parametrize("last, obstacle, dropped, link", [
    ("rollback", "parts_order_uid_fkey", "order_uid", "id = order_id"),
    ("contract", "parts_order_id_fkey", "order_id", "uid = order_uid"),
])
def test_a_detached_partition_is_named_before_anything_changes(
        small, db, last, obstacle, dropped, link):
    db.execute("CREATE TABLE parts (k int, order_id bigint REFERENCES orders) "
               "PARTITION BY LIST (k)",
               "CREATE TABLE parts_old PARTITION OF parts FOR VALUES IN (1)",
               "CREATE TABLE parts_new PARTITION OF parts DEFAULT",
               "INSERT INTO parts SELECT k, id FROM orders, generate_series(1, 2) k")
    small.through("switch")
    db.execute("ALTER TABLE parts DETACH PARTITION parts_old")
    small.refuses("dependent-objects", last, "--yes", naming=[obstacle, "public.parts_old"])
    assert "switched" in small("status")
    db.execute(f"ALTER TABLE parts_old DROP {dropped}")
    small(last, "--yes")
    for table in ("parts", "parts_old"):
        assert db.value(f"SELECT count(*) FROM {table} JOIN orders ON {link}") == 20


@pytest.mark.parametrize("kind, twins", [("v7", False), ("bigint", True), ("bigint", False)])
def test_a_link_is_followed_into_the_tables_that_inherit_it(small, db, kind, twins):
    small.twins = twins
    db.execute("""
        CREATE TABLE payments (order_id int NOT NULL REFERENCES orders, name text);
        CREATE TABLE payments_1 (FOREIGN KEY (order_id) REFERENCES orders) INHERITS (payments);
        CREATE TABLE payments_2 () INHERITS (payments_1);
        CREATE INDEX ON payments_1 (order_id);
        CREATE RULE r AS ON INSERT TO payments WHERE name = 'o1'
          DO INSTEAD INSERT INTO payments_1 (order_id, name) VALUES (new.order_id, new.name)""")
    tables = ["payments", "payments_1", "payments_2"]
    pay = [f"INSERT INTO {table} (order_id, name) SELECT id, name FROM orders" for table in tables]
    original, expected = dump(db), [definitions(db, table) for table in tables]
    for end in [["rollback"], ["run", "--yes"]]:
        for step in [["run", "--kind", kind, "--keep-names"], ["switch"], end]:
            small(*step)
            db.execute(*pay)
        assert end != ["rollback"] or dump(db) == original
    assert [definitions(db, table) for table in tables] == expected
    assert db.rows("SELECT pg_typeof(order_id)::text, count(*) FROM payments JOIN orders "
                   "USING (name) WHERE order_id = id GROUP BY 1") == [
        (kind.replace("v7", "uuid"), 360)]


def test_a_links_default_goes_on_naming_the_same_row(small, db):
    db.execute("ALTER TABLE items ALTER order_id SET DEFAULT 3")
    for step in [["run"], ["switch"], ["contract", "--yes"]]:
        small(*step)
        db.execute("INSERT INTO items (n) VALUES (3)",
                   "INSERT INTO items (order_uid, n) SELECT uid, 5 FROM orders WHERE name = 'o5'")
    assert db.value("SELECT count(*) FROM items JOIN orders ON uid = order_uid AND name = 'o' || n"
                    ) == 26


@pytest.mark.parametrize("options", [["--kind", "bigint"], ["--keep-names"]])
def test_a_view_may_hand_a_whole_row_to_a_function(idmill, db, options):
    db.execute("""
        CREATE TABLE orders (id serial PRIMARY KEY, name text);
        INSERT INTO orders (name) VALUES ('first');
        CREATE FUNCTION shout(o orders) RETURNS text LANGUAGE sql AS 'SELECT upper(o.name)';
        CREATE VIEW loud AS SELECT id, shout(orders) FROM orders""")
    migration = Migration(idmill, db, *options, twins=True)
    assert migration.json("plan")["obstacles"] == []
    migration("run", "--yes")
    assert db.column("SELECT shout FROM loud JOIN orders USING (id)") == ["FIRST"]


def test_a_partitions_foreign_key_keeps_its_name(small, db):
    db.execute("""
        CREATE TABLE notes (k int, order_id int CONSTRAINT noted REFERENCES orders)
          PARTITION BY LIST (k);
        CREATE TABLE notes_1 PARTITION OF notes FOR VALUES IN (1) PARTITION BY LIST (k);
        CREATE TABLE notes_1_all PARTITION OF notes_1 DEFAULT""")
    small("run", "--keep-names", "--yes")
    assert list(definitions(db, "notes_1")) == ["noted"]
    with pytest.raises(psycopg.errors.ForeignKeyViolation) as error:
        db.execute("INSERT INTO notes VALUES (1, gen_random_uuid())")
    assert error.value.diag.constraint_name == "noted"


@pytest.mark.parametrize("below", ["() INHERITS (notes)", "PARTITION OF notes FOR VALUES IN ({})"])
def test_a_link_whose_tables_refer_to_different_parents_is_refused(small, db, below):
    db.execute("CREATE TABLE users (id serial PRIMARY KEY)",
               "CREATE TABLE notes (k int, ref int)" + " PARTITION BY LIST (k)" * ("{}" in below))
    for k, parent in enumerate(["orders", "users"]):
        db.execute(f"CREATE TABLE notes_{k} {below.format(k)}",
                   f"ALTER TABLE notes_{k} ADD FOREIGN KEY (ref) REFERENCES {parent}")
    small.refuses("unsupported-schema", "expand", naming=["public.notes_1", "public.users"])


def test_a_table_below_keeps_its_own_default(small, db, twins):
    small.twins = twins
    db.execute("""
        CREATE TABLE notes (order_id int NOT NULL DEFAULT 1 REFERENCES orders, meant int);
        CREATE TABLE notes_own () INHERITS (notes);
        ALTER TABLE notes_own ALTER order_id SET DEFAULT 2""")
    small.refuses("unsupported-schema", "expand", naming=["notes.order_id", "default"])
    original = dump(db)
    for end in [["rollback"], ["contract", "--yes"]]:
        for step in [["run", "--kind", "bigint"], ["switch"], end]:
            small(*step)
        db.execute("INSERT INTO notes (meant) VALUES (1); INSERT INTO notes_own (meant) VALUES (2)")
        assert end != ["rollback"] or dump(db) == original
    assert db.column("SELECT order_id - meant FROM notes") == [0] * 4


@pytest.mark.parametrize("dropped, end", [("users", "rollback"), ("users", "contract"),
                                          ("banned", "contract")])
def test_a_dropped_parent_leaves_the_migration(idmill, small, db, dropped, end):
    db.execute(*(f"CREATE TABLE {table} (id serial PRIMARY KEY)" for table in ["banned", "users"]),
               f"ALTER TABLE items ADD who int REFERENCES {dropped}")
    everything = Migration(idmill, db, "--all", table=None)
    everything("run", "--keep-names")
    db.execute(f"ALTER TABLE {dropped} RENAME TO other")
    small.refuses("schema-changed", "switch", naming=[dropped])
    db.execute("DROP TABLE other CASCADE")
    cure = "ALTER TABLE public.items DROP who_uid CASCADE"
    small.refuses("schema-changed", "switch", naming=[cure])
    db.execute(cure)
    assert "likely_links" in small.json("plan")
    small("switch")
    db.execute("INSERT INTO items (order_id, n, who) VALUES (1, 1, 7)")
    everything(end, "--yes")
    everything("cleanup")
    assert db.value("SELECT count(*) FROM items JOIN orders o ON o.id = order_id "
                    "AND name = 'o' || n") == 21
    assert "idmill_migrate" not in dump(db)
