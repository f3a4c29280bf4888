"""What the application can write while both keys exist."""

from uuid import uuid4

import psycopg
import pytest

from support.migration import LABELS, finish, wrong_shop_links
from support.waiting import wait_until

UID = "(SELECT uid FROM orders WHERE tag = '{}')".format


@pytest.mark.parametrize("last", ["backfill", "switch"])
def test_old_style_writes_fill_the_twins(shop, db, last):
    shop.through(last)
    db.execute(
        "INSERT INTO orders (id, tag, previous_id, previous_tag) "
        "VALUES (501, 'forward', 502, 'later'), (502, 'later', 1, 'o1')",
        f"BEGIN; INSERT INTO {LABELS} VALUES (503, 'a', 'child first'), (503, 'b', 'child first');"
        f"UPDATE {LABELS} SET label = 'c' WHERE label = 'b';"
        "INSERT INTO orders (id, tag) VALUES (503, 'child first'); COMMIT",
        "UPDATE items SET order_id = 9, tag = 'o9', gift_order_id = NULL, gift_tag = NULL "
        "WHERE order_id = 8",
        "UPDATE events SET region = 1 - region WHERE order_id < 9",
        "UPDATE orders SET id = id + 1000 WHERE id % 3 = 0",
        "DELETE FROM orders WHERE id IN (2, 20)",
        "INSERT INTO orders (id, tag) VALUES (1, 'o1') "
        "ON CONFLICT ON CONSTRAINT orders_pkey DO UPDATE SET total = 5")
    with db.connection.cursor().copy("COPY items (order_id, tag) FROM STDIN") as copy:
        copy.write_row((1, "o1"))
    assert wrong_shop_links(db) == []
    shop("verify")


@pytest.mark.parametrize("last", ["verify", "switch"])
def test_new_style_writes_fill_the_integers(shop, db, last):
    shop.through(last)
    first, second, third, fourth = (uuid4() for _ in range(4))
    db.execute(
        "INSERT INTO orders (uid, tag, previous_uid, previous_tag) "
        f"VALUES ('{first}', 'forward', '{second}', 'later'), ('{second}', 'later', NULL, NULL)",
        f'BEGIN; INSERT INTO {LABELS} ("orderUid", label, tag) '
        f"VALUES ('{third}', 'a', 'third'), ('{fourth}', 'a', 'fourth');"
        f"INSERT INTO orders (uid, tag) VALUES ('{third}', 'third'), ('{fourth}', 'fourth');"
        "COMMIT",
        f"INSERT INTO events (region, order_uid, tag) VALUES (1, '{first}', 'forward')",
        f"UPDATE items SET order_uid = {UID('o9')}, tag = 'o9', gift_order_uid = NULL, "
        "gift_tag = NULL WHERE tag = 'o8'",
        f"DELETE FROM orders WHERE uid = {UID('o2')}")
    assert wrong_shop_links(db) == []
    shop("verify")


@pytest.mark.parametrize("last", ["verify", "switch"])
def test_a_disagreeing_pair_or_an_unknown_key_is_an_error(shop, db, last):
    shop.through(last)
    new = uuid4()
    for sql in [
        f"INSERT INTO items (order_id, order_uid, tag) VALUES (1, {UID('o2')}, '')",
        f"INSERT INTO items (order_id, order_uid, tag) VALUES (1, '{new}', '')",
        f"INSERT INTO items (order_id, order_uid, tag) VALUES (999, {UID('o2')}, '')",
        f"UPDATE items SET order_id = 5, order_uid = {UID('o6')} WHERE order_id = 1",
        f"INSERT INTO items (order_uid, tag) VALUES ('{new}', '')",
        f"UPDATE items SET gift_order_uid = '{new}'",
        "INSERT INTO items (order_id, tag) VALUES (999, '')",
        f'INSERT INTO {LABELS} ("orderUid", label, tag) VALUES (\'{new}\', \'\', \'\')',
        f"INSERT INTO {LABELS} VALUES (900, '', '', '{new}');"
        "INSERT INTO orders (id, tag) VALUES (900, '')",
    ]:
        with pytest.raises(psycopg.errors.ForeignKeyViolation):
            db.execute(sql)
    assert wrong_shop_links(db) == []


def test_an_id_can_change_only_once_a_foreign_key_follows_it(shop, db):
    shop.through("verify")
    change = "UPDATE orders SET uid = gen_random_uuid() WHERE id < 9"
    with pytest.raises(psycopg.IntegrityError, match="cannot change"):
        db.execute(change)
    shop("switch")
    db.execute(change)
    assert wrong_shop_links(db) == []


def test_a_row_read_before_its_backfill_can_be_saved_whole(small, db):
    small.through("backfill")
    rows = db.rows("SELECT * FROM orders JOIN items ON order_uid = uid ORDER BY n")
    db.execute("UPDATE orders SET uid = NULL", "UPDATE items SET order_id = n, order_uid = NULL")
    assert db.rows("SELECT * FROM orders JOIN items ON order_uid = uid ORDER BY n") == rows


@pytest.mark.parametrize("last", ["backfill", "switch"])
def test_a_replaced_parent_keeps_its_children(small, db, last):
    db.execute("ALTER TABLE items ALTER CONSTRAINT items_order_id_fkey INITIALLY DEFERRED")
    small.through(last)
    db.execute("DELETE FROM orders WHERE id = 3; INSERT INTO orders VALUES (3, 'heir')")
    assert db.value("SELECT name FROM items JOIN orders ON uid = order_uid WHERE n = 3") == "heir"


def test_a_key_deferred_by_name_still_takes_the_child_first(small, db):
    db.execute("ALTER TABLE items ALTER CONSTRAINT items_order_id_fkey DEFERRABLE")
    small.through("switch")
    db.execute("BEGIN; SET CONSTRAINTS items_order_id_fkey DEFERRED;"
               "INSERT INTO items (order_id) VALUES (77); INSERT INTO orders VALUES (77); COMMIT")
    small("verify")


def test_a_parent_may_come_later_in_its_childs_statement(small, db):
    small.through("switch")
    uid = uuid4()
    db.execute(f"WITH later AS (INSERT INTO orders (id, uid) VALUES (77, '{uid}')) "
               f"INSERT INTO items (order_id, order_uid) VALUES (77, NULL), (NULL, '{uid}')")
    assert db.rows("SELECT order_id, order_uid FROM items WHERE n IS NULL") == [(77, uid)] * 2


def test_roles_with_few_privileges_can_write(small, db, postgresql):
    clerk = postgresql.role("INSERT (order_id, n) ON items", "INSERT ON orders",
                            "USAGE ON items_id_seq, orders_id_seq")
    db.execute(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO {clerk.user}",
               "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
               "CREATE POLICY anyone ON orders FOR INSERT WITH CHECK (true)")
    small.through("verify")
    uid = uuid4()
    clerk.execute("SET search_path = ''", f"INSERT INTO public.orders (uid) VALUES ('{uid}')",
                  "INSERT INTO public.items (order_id) VALUES (21)",
                  f"INSERT INTO public.items (order_uid) VALUES ('{uid}')")
    assert db.rows("SELECT order_id, order_uid FROM items WHERE n IS NULL") == [(21, uid)] * 2
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        clerk.execute("DELETE FROM public.idmill_migrate_orders")


def test_a_link_without_a_foreign_key(small, db):
    db.execute("CREATE TABLE notes (subject int)",
               "INSERT INTO notes VALUES (1), (2), (404), (NULL)")
    small("expand", "--references", "notes.subject")
    db.execute("INSERT INTO notes VALUES (3), (405)")
    small("backfill")
    small.refuses("verification-failed", "verify", naming=["2 rows", "subject 404"])
    db.execute("DELETE FROM notes WHERE subject > 400", "DELETE FROM items",
               "DELETE FROM orders WHERE id = 2")
    small.through("contract", start="verify")
    assert db.rows("SELECT name, subject_uid IS NULL FROM notes "
                   "LEFT JOIN orders ON uid = subject_uid ORDER BY 1, 2") == [
        ("o1", False), ("o3", False), (None, False), (None, True)]


@pytest.mark.parametrize("step, sql, error, warning", [
    ("expand", "EXECUTE everything", "must not change result type", "prepared SELECT *"),
    ("expand", "INSERT INTO archive SELECT * FROM orders", "more expressions", "INSERT … SELECT *"),
    ("expand", "UPDATE orders SET name = ''", "more expressions",
     "trigger keep on public.orders uses NEW.*"),
    ("switch", "SELECT name FROM orders GROUP BY id", "must appear in the GROUP BY", "GROUP BY id"),
])
def test_what_a_step_breaks_is_in_its_plan(small, db, step, sql, error, warning):
    db.execute("""
        CREATE TABLE archive (LIKE orders);
        CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN EXECUTE 'INSERT INTO archive SELECT ($1).*' USING row(NEW.*)::orders;
            RETURN NEW; END $$;
        CREATE TRIGGER keep AFTER UPDATE OF name ON orders FOR EACH ROW EXECUTE FUNCTION keep();
        PREPARE everything AS SELECT * FROM orders""", sql)
    assert warning in small("plan")
    small.through(step)
    with pytest.raises(psycopg.Error, match=error):
        db.execute(sql)


def test_backfill_waits_for_a_child_that_commits_late(small, db, postgresql):
    small("expand")
    late = postgresql.connect()
    late.execute("BEGIN; INSERT INTO items (order_id) VALUES (1)")
    backfill = small.start("backfill")
    assert "waiting for an older transaction" in backfill.stderr.readline()
    assert db.value("SELECT count(uid) FROM orders") == 20
    late.execute("COMMIT")
    finish(backfill)
    small("verify")


def test_backfill_goes_round_a_locked_row_and_returns_to_it(small, db):
    small("expand")
    holder = db.connect()
    holder.execute("BEGIN; SELECT FROM orders WHERE id = 5 FOR UPDATE")
    backfill = small.start("backfill")
    wait_until(lambda: db.value("SELECT count(uid) FROM orders") == 19)
    holder.execute("COMMIT")
    finish(backfill)
    small("verify")
