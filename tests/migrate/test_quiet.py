"""`contract` waits until nothing has written by integers alone for --quiet-for."""

from pathlib import Path

import pytest

from support.migration import SMALL_SCHEMA, Migration
from support.old_writes import clocks, effect_of, let_pass, recorded
from support.stage_dumps import restore
from support.tripwire import Tripwire

OLD_WRITE = "INSERT INTO items (order_id) VALUES (1)"
NOTES = """
    CREATE TABLE notes (n int, order_id bigint REFERENCES orders ON DELETE SET NULL DEFERRABLE);
    CREATE TABLE tags (n int, order_id bigint NOT NULL DEFAULT 1 REFERENCES orders);
    INSERT INTO notes SELECT id, id FROM orders"""
UID = "(SELECT uid FROM orders WHERE name = 'o2')"
NEW = "'01900000-0000-7000-8000-000000000001'"


@pytest.fixture
def small(small):
    small.consents = ["--reorder-columns"]
    return small


def test_contract_waits_for_the_old_build(small, db):
    small.through("switch")
    assert "public.items has not been written by integers alone" in small("status")
    db.execute(OLD_WRITE)
    assert "public.items was last written by integers alone" in small("status")
    for step in ["contract", "run"]:
        (reason,) = small.refuses("not-quiet", step, "--yes", naming=["10 min", "--quiet-for"])
        assert reason.startswith("public.items")
    assert small.stage() == "switched"
    let_pass(db, 300)
    small.refuses("not-quiet", "contract", "--yes")
    let_pass(db, 302)
    assert small.json("status")["integer_writes"][1]["seconds_ago"] >= 602
    small.refuses("not-quiet", "contract", "--yes", "--quiet-for=1h")
    small("contract", "--yes")
    assert (clocks(db), small.json("status")["integer_writes"]) == ([], [])


@pytest.mark.parametrize("options, busy", [([], False), (["--quiet-for=0s"], True),
                                           (["--kind=bigint"], True)])
def test_nothing_to_wait_for(small, db, options, busy):
    db.execute("ALTER TABLE orders ALTER id TYPE int")
    if busy:
        small("run", *options)
        db.execute(OLD_WRITE)
    assert small.json("run", "--yes", *options)["stage"] == "contracted"


def test_what_counts(small, db):
    db.execute(NOTES)
    small.through("switch")
    assert recorded(small) == set()
    cases = {
        OLD_WRITE: {"items"},
        f"BEGIN; {OLD_WRITE}; ROLLBACK": {"items"},
        "UPDATE items SET order_id = 3 WHERE n = 1": {"items"},
        "UPDATE notes SET order_id = NULL WHERE n = 1": {"notes"},
        "INSERT INTO orders VALUES (100)": {"orders"},
        "UPDATE orders SET id = 101 WHERE id = 100": {"orders"},
        "INSERT INTO orders (id) VALUES (nextval('orders_id_seq'))": {"orders"},
        'INSERT INTO "public"."orders" (name) VALUES (1) RETURNING "orders"."id"': {"orders"},
        "INSERT INTO orders (name, uid) VALUES ('as Rails', NULL) RETURNING id": {"orders"},
        'INSERT INTO orders (name) VALUES (1) RETURNING uid AS "id"': set(),
        """WITH made AS (INSERT INTO orders (name) VALUES (1) RETURNING uid)
           INSERT INTO items (order_uid) SELECT uid FROM made RETURNING id""": set(),
        "INSERT INTO orders (name) SELECT n FROM items WHERE id = 1 RETURNING *": {"orders?"},
        f"""INSERT INTO orders (name) VALUES ('new') RETURNING uid;
            INSERT INTO orders (uid) VALUES ({NEW}); INSERT INTO items (order_uid) VALUES ({UID});
            UPDATE items SET order_uid = {UID}; UPDATE notes SET order_uid = NULL WHERE n = 2;
            UPDATE items SET n = 0; UPDATE orders SET created_at = now();
            INSERT INTO tags (n) VALUES (1); INSERT INTO notes (n) VALUES (0);
            DELETE FROM orders WHERE name = 'o5'""": set(),
        f"""DELETE FROM orders WHERE uid = {NEW}; SET CONSTRAINTS ALL DEFERRED;
            INSERT INTO notes (order_uid) VALUES ({NEW});
            INSERT INTO orders (uid) VALUES ({NEW})""": set()}
    assert {sql: effect_of(small, db, sql) for sql in cases} == cases
    assert effect_of(small, db, "INSERT INTO orders DEFAULT VALUES") == {"orders?"}
    result = small.idmill.run(*small.arguments("contract", "--yes"))
    assert result.returncode == 0 and "inserted with neither key" in result.stderr


def test_an_adopted_twin_does_not_hide_the_old_build(small, db):
    db.execute("ALTER TABLE orders ADD uid uuid DEFAULT gen_random_uuid()")
    small("run", "--adopt")
    insert = "INSERT INTO orders (name) VALUES ('x') RETURNING "
    assert effect_of(small, db, insert + "uid") == set()
    assert effect_of(small, db, insert + "id") == {"orders"}


def test_the_published_views_tell_the_builds_apart(small, db):
    db.execute(NOTES, """
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql SET search_path = public
        AS 'BEGIN INSERT INTO notes (order_id) VALUES (NEW.id); RETURN NULL; END';
        CREATE TRIGGER note AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION note()""")
    small("run", "--keep-names")
    write = """WITH made AS (INSERT INTO orders (name) VALUES ('x') RETURNING id)
               INSERT INTO items (order_id) SELECT id FROM made"""
    assert effect_of(small, db, write) == {"orders", "items"}
    assert effect_of(small, db, "INSERT INTO orders DEFAULT VALUES") == {"orders"}
    assert effect_of(small, db, "INSERT INTO idmill_next.orders DEFAULT VALUES") == set()
    assert effect_of(small, db, "SET search_path = idmill_next, public", write) == set()


def test_the_record_holds_up_no_writer_and_fails_none(idmill, postgresql):
    db = postgresql
    db.execute(SMALL_SCHEMA)
    migration = Migration(idmill, db)
    migration("run")
    writer = db.role("INSERT ON orders, items", "USAGE ON orders_id_seq, items_id_seq")
    connections = [writer.connect() for _ in range(3)]
    for sql in [OLD_WRITE, "INSERT INTO orders DEFAULT VALUES"]:
        for connection in connections:
            connection.execute("SET lock_timeout = '5s'; BEGIN ISOLATION LEVEL SERIALIZABLE")
            connection.execute(sql)
            assert connection.execute("SELECT lastval() < 100").fetchone() == (True,)
        for connection in connections:
            connection.execute("COMMIT")
    assert recorded(migration) == {"items", "orders?"}
    db.execute("DROP SEQUENCE " + ", ".join(clocks(db)))
    writer.execute(OLD_WRITE, "INSERT INTO orders DEFAULT VALUES")
    assert "public.items has no record" in migration("status")


def test_no_record_is_no_evidence(idmill, db):
    restore(db, Path(__file__).with_name("format_2") / "v7_keep_names.sql", "switched")
    migration = Migration(idmill, db)
    migration.consents = ["--reorder-columns"]
    assert {entry["recorded"] for entry in migration.json("status")["integer_writes"]} == {False}
    migration.refuses("not-quiet", "contract", "--yes", naming=["public.items", "only since"])
    let_pass(db, 602)
    db.execute("INSERT INTO notes (order_id) VALUES (1)")
    assert len(migration.refuses("not-quiet", "contract", "--yes", naming=["public.notes"])) == 1
    let_pass(db, 602)
    migration("contract", "--yes")


def test_contract_looks_again_under_its_locks(small, db):
    small.through("switch")

    def write_late():
        if db.value("SELECT to_regclass('orders_id_map') IS NOT NULL AND count(*) = 20 FROM items"):
            db.execute(OLD_WRITE)

    small.url = Tripwire(db, write_late).url
    small.refuses("not-quiet", "contract", "--yes", naming=["public.items"])
    db.execute(OLD_WRITE)
