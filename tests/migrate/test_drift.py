"""DDL between the steps is followed or refused, and `status` reports it."""

import psycopg
import pytest

from support.migration import SMALL_SCHEMA, Migration

NEXT = "SET search_path = idmill_next, public"


@pytest.fixture
def published(idmill, db):
    db.execute(SMALL_SCHEMA, "CREATE VIEW paid AS SELECT id, name FROM orders")
    migration = Migration(idmill, db, "--keep-names")
    migration("run")
    return migration


def drift(migration):
    return "\n".join(migration.json("status")["drift"])


def test_the_published_views_follow_their_sources(published, db, postgresql):
    guest = postgresql.role("SELECT ON paid")
    guest.execute(NEXT)
    assert "public.paid" in drift(published)
    published("verify")
    assert drift(published) == ""
    assert guest.value("SELECT pg_typeof(id)::text FROM paid") == "uuid"
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        guest.rows("TABLE idmill_owned.orders")

    db.execute(f"REVOKE SELECT ON paid FROM {guest.user}",
               "ALTER TABLE orders ALTER name SET DEFAULT 'new'",
               "CREATE OR REPLACE VIEW paid AS SELECT id, name FROM orders WHERE name = 'new'")
    published("switch")
    assert drift(published) == ""
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        guest.rows("TABLE paid")
    db.execute(NEXT, "INSERT INTO orders DEFAULT VALUES")
    assert db.column("SELECT name FROM paid") == ["new"]

    db.execute(f"GRANT SELECT ON public.paid TO {guest.user}")
    published("contract", "--yes")
    assert drift(published) == ""
    db.execute(f"REVOKE SELECT ON public.paid FROM {guest.user}",
               "ALTER TABLE public.items ADD more int")
    assert "public.paid" in drift(published) and "public.items" in drift(published)


def test_ddl_that_hit_a_published_view_is_never_dropped_with_it(published, db):
    for change in ["ALTER TABLE orders RENAME name TO title", "GRANT SELECT ON items TO PUBLIC",
                   "ALTER TABLE items ALTER n SET DEFAULT 7",
                   "CREATE OR REPLACE VIEW paid AS SELECT id, name FROM orders WHERE false"]:
        view = "idmill_next." + next(name for name in ["paid", "items", "orders"] if name in change)
        db.execute(NEXT, change, "RESET search_path")
        assert view in drift(published)
        for step in ["verify", "rollback"]:
            published.refuses("schema-changed", step, naming=[view])
        db.execute(f"DROP VIEW {view}")
        published("verify")
    published.through("contract", start="switch")
    db.execute(NEXT, "ALTER TABLE orders RENAME name TO title")
    published.refuses("schema-changed", "cleanup", naming=["idmill_next.orders"])


def test_a_published_view_has_the_triggers_rules_and_defaults_of_its_source(idmill, db):
    db.execute(SMALL_SCHEMA, """
        CREATE VIEW live AS SELECT id, name FROM orders WHERE name <> 'gone';
        ALTER VIEW live ALTER name SET DEFAULT 'by view';
        CREATE FUNCTION soft() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN UPDATE orders SET name = 'gone' WHERE name = OLD.name; RETURN OLD; END $$;
        CREATE TRIGGER soft INSTEAD OF DELETE ON live FOR EACH ROW EXECUTE FUNCTION soft();
        CREATE RULE marks AS ON UPDATE TO live DO INSTEAD
          UPDATE items SET n = 0 WHERE order_id = OLD.id;
        CREATE MATERIALIZED VIEW frozen AS SELECT id FROM orders""")
    migration = Migration(idmill, db, "--keep-names")
    assert "public.frozen is not published" in migration("run")
    db.execute(NEXT, "DELETE FROM live WHERE name = 'o1'", "INSERT INTO live DEFAULT VALUES",
               "UPDATE live SET name = '' WHERE name = 'o2'")
    assert db.value("SELECT pg_typeof(id)::text FROM live") == "uuid"
    assert db.column("SELECT name FROM orders WHERE name !~ '^o' ORDER BY 1") == ["by view", "gone"]
    assert db.value("SELECT count(*) FROM items WHERE n = 0") == 1
    migration("run", "--yes")
    migration("cleanup")
    assert db.value("SELECT count(*) FROM pg_namespace WHERE nspname ~ 'idmill'") == 0


def test_a_twin_loses_the_grant_that_its_column_loses(idmill, db, postgresql):
    db.execute(SMALL_SCHEMA.replace("bigserial", "serial").replace("bigint", "int"))
    guest = postgresql.role("SELECT (n, order_id) ON items")
    may_read = f"SELECT has_column_privilege('{guest.user}', 'items', %s, 'SELECT')"
    widening = Migration(idmill, db, "--kind", "bigint", twins=True)
    widening("run")
    db.execute(f"REVOKE SELECT (order_id) ON items FROM {guest.user}")
    assert "items.order_id" in drift(widening)
    widening("run", "--yes")
    assert not db.value(may_read, ["order_id"])

    rekeying = Migration(idmill, db, "--kind", "v7")
    rekeying.through("switch")
    db.execute(f"GRANT SELECT (order_uid) ON items TO {guest.user}")
    rekeying.refuses("dependent-objects", "contract", "--yes", naming=["items.order_id"])


def test_what_a_link_has_lost_does_not_come_back(idmill, db):
    db.execute(SMALL_SCHEMA, "CREATE UNIQUE INDEX once ON items (order_id)")
    migration = Migration(idmill, db, "--keep-names")
    migration.through("switch")
    db.execute("DROP INDEX once", "ALTER TABLE items DROP CONSTRAINT items_order_id_fkey, "
               "ALTER order_id SET DEFAULT 3")
    for change in ["copies an index", "items_order_uid_fkey", "another default"]:
        assert change in drift(migration)
    migration.refuses("verification-failed", "contract", "--yes", naming=["items_order_uid_fkey"])
    db.execute("INSERT INTO items (n) VALUES (0)",
               "ALTER TABLE items DROP CONSTRAINT items_order_uid_fkey")
    migration("run", "--yes")
    db.execute("INSERT INTO items (n) VALUES (0)")
    assert db.column("SELECT name FROM items JOIN orders ON orders.id = order_id WHERE n = 0"
                     ) == ["o3", "o3"]


def test_a_replacement_that_would_lose_something_changes_nothing(small, db, postgresql):
    small.through("switch")
    postgresql.execute("""CREATE INDEX by_n ON items (n);
        CREATE FUNCTION meddle() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
          IF EXISTS (SELECT FROM pg_event_trigger_dropped_objects()
                     WHERE object_identity = 'public.items.order_id') THEN
            DROP INDEX public.by_n;
          END IF; END $$;
        CREATE EVENT TRIGGER meddle ON sql_drop EXECUTE FUNCTION meddle()""")
    assert "by_n" in small.idmill.fails(1, *small.arguments("contract", "--yes"))
    assert db.value("SELECT count(order_id), 'by_n'::regclass FROM items") == 20
