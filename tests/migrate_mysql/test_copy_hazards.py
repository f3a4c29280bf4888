"""Values, names and users with which a copy could go wrong unnoticed."""

import re

import pytest

from support.migration import Migration
from support.mysql_migration import SMALL, contents, create, dump, skip_unless_triggers_are_copied
from support.tripwire import Tripwire

# Its clocks go back on 7 November 2021, so that 05:30 and 06:30 UTC are both 01:30.
EASTERN = """
    INSERT INTO mysql.time_zone VALUES (9000, 'N');
    INSERT INTO mysql.time_zone_name VALUES ('Eastern', 9000);
    INSERT INTO mysql.time_zone_transition_type
    VALUES (9000, 0, -18000, 0, 'EST'), (9000, 1, -14400, 1, 'EDT');
    INSERT INTO mysql.time_zone_transition
    VALUES (9000, 1000, 0), (9000, 1615705200, 1), (9000, 1636264800, 0)"""


@pytest.fixture
def db(copier):
    return copier


def widening(idmill, db, script, **options):
    create(db, script)
    return Migration(idmill, db, "--kind=bigint", **options)


@pytest.mark.slow
def test_a_server_in_another_zone_keeps_its_times(idmill, private_server):
    db = private_server("mysql", default_time_zone="+09:00")
    times = widening(idmill, db, EASTERN + """;
        CREATE TABLE orders (id INT PRIMARY KEY, at TIMESTAMP NULL, n INT,
          is_open BOOL AS (at IS NULL) STORED);
        CREATE TABLE events (order_id INT, at TIMESTAMP DEFAULT NOW(), n INT,
          PRIMARY KEY (order_id, at), FOREIGN KEY (order_id) REFERENCES orders (id));
        CREATE TABLE visits (order_id INT, at TIMESTAMP NULL, n INT,
          FOREIGN KEY (order_id) REFERENCES orders (id));
        CREATE TABLE days (id INT PRIMARY KEY, at TIMESTAMP NULL, kept DATE AS (DATE(at)) STORED,
          found DATE AS (DATE(at)) VIRTUAL, KEY (found));
        SET time_zone = '+00:00';
        INSERT INTO orders (id, at) VALUES (1, '2021-11-07 05:30'), (2, '2021-11-07 06:30');
        INSERT INTO events SELECT a.id, b.at, 0 FROM orders a, orders b;
        INSERT INTO visits SELECT 1, at, id FROM orders""")
    Migration(idmill, db, "--kind=bigint", table="days").refuses(
        "unsupported-schema", "plan", naming=["kept, found", "time zone"])
    times("run")
    db.execute("SET time_zone = 'Eastern'", "UPDATE orders SET n = 1", "UPDATE events SET n = 1",
               "DELETE FROM events WHERE order_id = 2", "UPDATE visits SET n = 1",
               "UPDATE visits SET n = 2 ORDER BY at DESC LIMIT 1")
    assert db.value("SELECT @@time_zone") == "Eastern"
    times("verify")


@pytest.mark.slow
def test_a_server_that_limits_every_select_loses_no_column(idmill, private_server):
    db = private_server("mysql")
    wide = widening(idmill, db, "CREATE TABLE orders (id INT PRIMARY KEY, "
                    + ", ".join(f"c{n} INT DEFAULT 0" for n in range(30)) + ")")
    db.execute("INSERT INTO orders (id, c29) VALUES (1, 7)", "SET GLOBAL sql_select_limit = 20")
    wide.through("switch")
    assert db.value("SELECT c29 FROM orders") == 7


def test_a_stored_value_that_the_copy_computes_otherwise_stops_the_switch(idmill, db):
    days = widening(idmill, db, """
        CREATE TABLE orders (id INT PRIMARY KEY, at TIMESTAMP NULL, day DATE AS (DATE(at)) STORED);
        SET time_zone = '+09:00';
        INSERT INTO orders (id, at) VALUES (1, '2020-01-02 03:00')""")
    before = contents(db)
    assert "time zone" in days.idmill.run(*days.arguments("run", "--yes")).stderr
    days("rollback")
    assert contents(db) == before


def test_rows_are_found_by_times_with_fractions_or_zero(idmill, db):
    times = widening(idmill, db, """
        SET sql_mode = '';
        CREATE TABLE orders (id INT PRIMARY KEY, at TIMESTAMP(3) NULL);
        CREATE TABLE visits (order_id INT, at TIMESTAMP(3) NULL, n INT,
          FOREIGN KEY (order_id) REFERENCES orders (id));
        INSERT INTO orders VALUES (1, '2020-01-01 01:01:01.123'), (2, 0), (3, NULL);
        INSERT INTO visits SELECT id, at, 0 FROM orders""")
    times("run")
    db.execute("UPDATE IGNORE orders SET id = id + 100", "UPDATE visits SET n = 1",
               "DELETE FROM visits WHERE order_id = 1")
    times("verify")


@pytest.mark.parametrize("kind", ["bigint", "v7"])
def test_privileges_from_a_role_never_fail_a_write(idmill, db, mysql, kind):
    create(db, SMALL)
    user, role = mysql.role("PROCESS ON *.*", f"SELECT ON {db.name}.*"), f"role_{db.name}"
    mysql.execute(f"CREATE ROLE {role}")
    mysql.cleanup.callback(mysql.execute, f"DROP ROLE {role}")
    mysql.execute(f"GRANT ALL ON {db.name}.* TO {role}", f"GRANT {role} TO {user.account}",
                  f"SET DEFAULT ROLE {role} {'FOR' if db.engine == 'mariadb' else 'TO'} "
                  + user.account)
    small = Migration(idmill, user, f"--kind={kind}")
    if db.engine == "mariadb":
        small.refuses("unsupported-server", "expand", naming=["roles", "DELETE, TRIGGER on"])
        mysql.execute(f"GRANT INSERT, UPDATE, DELETE, TRIGGER ON {db.name}.* TO {user.account}")
    small("run")
    db.execute("INSERT INTO items (order_id) VALUES (1)", "UPDATE orders SET name = 'x'",
               "DELETE FROM items WHERE id = 1")
    small("verify")


def test_a_table_with_the_name_of_a_copy_is_left_alone(idmill, db):
    small = widening(idmill, db, SMALL + ";\nCREATE TABLE idmill_copy_of_items SELECT 1 AS mine")
    before = contents(db)
    small.refuses("other-migration", "expand", naming=["idmill_copy_of_items"])
    small("rollback")
    assert contents(db) == before


def test_a_child_that_this_user_cannot_see_is_refused(idmill, db, mysql):
    small = widening(idmill, db, SMALL)
    other = f"{db.name}_2"
    mysql.execute(f"CREATE DATABASE {other}")
    mysql.cleanup.callback(mysql.execute, f"DROP DATABASE {other}")
    mysql.execute(f"""CREATE TABLE {other}.`spare-parts` (item_id INT,
                      FOREIGN KEY (item_id) REFERENCES {db.name}.items (id))""")
    small.refuses("unsupported-schema", "plan", naming=[other, "spare-parts"])


def test_a_stale_copy_restricts_no_parent_once_an_exchange_is_called_off(idmill, db):
    small = widening(idmill, db, SMALL + """;
        CREATE TABLE shelves (id INT PRIMARY KEY);
        INSERT INTO shelves VALUES (1), (2), (3);
        ALTER TABLE items ADD FOREIGN KEY (n) REFERENCES shelves (id) ON UPDATE CASCADE""")
    small("run")
    wire = Tripwire(db, lambda: False)
    wire.cuts, small.url = re.compile(rb"RENAME TABLE"), wire.url
    # The step may also give up sooner, at a wait for a lock.
    while "idmill_copy_key_items" not in dump(db)[0]["idmill_copy_of_items"]:
        small.refuses("gave-up", "switch", "--give-up-after=1s")
    small.url = db.url
    small("verify")
    db.execute("UPDATE shelves SET id = 4 WHERE id = 1")
    assert db.value("SELECT n FROM idmill_copy_of_items WHERE id = 1") == 4
    db.execute("TRUNCATE items", "DELETE FROM shelves")
    small.through("switch", start="backfill")
    assert db.rows("SELECT * FROM items") == []


def test_a_name_that_the_exchange_would_cut_is_refused(idmill, db):
    name = "items_ibfk_the_second_order_for_which_this_is_a_gift"
    small = widening(idmill, db, SMALL + f""";
        ALTER TABLE items ADD CONSTRAINT {name} FOREIGN KEY (n) REFERENCES orders (id)""")
    small.refuses("unsupported-schema", "plan", naming=[name])


def test_a_trigger_that_ends_in_a_comment_is_carried(idmill, db):
    skip_unless_triggers_are_copied(db)
    small = widening(idmill, db, SMALL + """;
        CREATE TRIGGER nine BEFORE INSERT ON items FOR EACH ROW SET NEW.n = 9; -- always""")
    small.through("switch")
    db.execute("INSERT INTO items (id, order_id) VALUES (7, 1)")
    assert db.value("SELECT n FROM items WHERE id = 7") == 9
    assert [trigger[0] for trigger in dump(db)[1]] == ["nine"]


def test_a_trigger_without_backslash_escapes_is_carried(idmill, db):
    skip_unless_triggers_are_copied(db)
    small = widening(idmill, db, SMALL + r""";
        SET sql_mode = 'NO_BACKSLASH_ESCAPES';
        CREATE TRIGGER odd BEFORE INSERT ON orders FOR EACH ROW
          SET NEW.name = CONCAT('a\', '; #')""")
    small.through("switch")
    db.execute("INSERT INTO orders (id) VALUES (7)")
    assert db.value("SELECT name FROM orders WHERE id = 7") == "a\\; #"


def test_a_table_that_an_exchange_left_under_another_name_is_not_dropped(idmill, db):
    small = widening(idmill, db, SMALL)
    small("run")
    db.execute("RENAME TABLE items TO idmill_copy_to_items")
    small.refuses("schema-changed", "rollback", naming=["idmill_copy_to_items"])
    assert db.value("SELECT COUNT(*) FROM idmill_copy_of_items") == 3


def test_a_key_that_a_sequence_numbers_is_widened(idmill, db):
    if db.engine != "mariadb":
        pytest.skip("MySQL has no sequences")
    numbered = widening(idmill, db, """
        CREATE SEQUENCE numbers;
        CREATE TABLE orders (id INT PRIMARY KEY DEFAULT NEXTVAL(numbers));
        CREATE TABLE items (id INT PRIMARY KEY DEFAULT NEXTVAL(numbers), order_id INT,
          FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
        INSERT INTO orders VALUES ()""")
    numbered.through("switch")
    db.execute("INSERT INTO orders VALUES (DEFAULT), (5000000000)")
    assert db.column("SELECT id FROM orders ORDER BY id") == [1, 2, 5000000000]
