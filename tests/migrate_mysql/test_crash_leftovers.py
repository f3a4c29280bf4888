"""A crash of MariaDB inside a DROP can remove a trigger or a table, and leave a file of it."""

import re

import pytest

from support.migration import Migration
from support.mysql_migration import SMALL, contents, create, dump
from support.tripwire import Tripwire
from support.waiting import wait_until

each_head = pytest.mark.parametrize("head", ["TRIGGER", "TRIGGER IF NOT EXISTS"])
each_kind = pytest.mark.parametrize("kind", ["bigint", "v7"])
COUNTING = "`counted` BEFORE UPDATE ON `orders` FOR EACH ROW SET @updates = @updates + 1"


@pytest.fixture
def db(mysql, private_server):
    if mysql.engine != "mariadb":
        pytest.skip("only MariaDB was seen to leave these files")
    db = private_server("mysql")
    create(db, SMALL)
    return db


def triggers(db):
    """A trigger that is recovered from its stand-in has no IF NOT EXISTS."""
    return str(dump(db)[1]).replace("TRIGGER IF NOT EXISTS", "TRIGGER")


def stop_once_the_trigger_is_dropped(idmill, db, kind):
    """Gives the migration, and the step that was stopped."""
    migration = Migration(idmill, db, f"--kind={kind}", "--guard-triggers")
    step = "switch" if kind == "bigint" else "backfill"
    migration("run" if kind == "bigint" else "expand")
    wire = Tripwire(db, lambda: False)
    wire.cuts = re.compile(rb"`counted` BEFORE .* PRECEDES ")
    migration.url = wire.url
    process = migration.start(step)
    wait_until(lambda: "counted" not in [row[0] for row in db.rows("SHOW TRIGGERS")])
    process.kill()
    process.wait()
    migration.url = db.url
    return migration, step


@each_head
@each_kind
def test_a_trigger_comes_back_under_a_name_that_a_crash_left(idmill, db, head, kind):
    db.execute(f"CREATE {head} {COUNTING}")
    name_file = db.process.data / db.name / "counted.TRN"
    stray, original = name_file.read_bytes(), triggers(db)
    migration, step = stop_once_the_trigger_is_dropped(idmill, db, kind)
    name_file.write_bytes(stray)
    migration.through("contract", start=step)
    assert triggers(db) == original
    db.execute("SET @updates = 0", "UPDATE orders SET name = 'changed'")
    assert db.value("SELECT @updates") == 3


@each_head
@each_kind
def test_a_name_that_another_trigger_took_is_left_to_it(idmill, db, head, kind):
    db.execute(f"CREATE {head} {COUNTING}", "CREATE TABLE other (n INT)")
    original = triggers(db)
    migration, step = stop_once_the_trigger_is_dropped(idmill, db, kind)
    db.execute("CREATE TRIGGER counted BEFORE INSERT ON other FOR EACH ROW SET NEW.n = 1")
    result = idmill.run(*migration.arguments(step))
    assert result.returncode != 0 and "another trigger has the name counted" in result.stderr
    db.execute("DROP TRIGGER counted")
    migration.through("contract", start=step)
    assert triggers(db) == original


def test_the_file_of_a_dropped_copy_stops_a_step_until_it_is_moved(idmill, db):
    before = contents(db)
    stray = db.process.data / db.name / "idmill_copy_of_orders.ibd"
    stray.touch()
    migration = Migration(idmill, db, "--kind=bigint")
    result = idmill.run(*migration.arguments("expand"))
    assert result.returncode != 0 and "Move that file out" in result.stderr
    assert stray.name in db.process.log.read_text()
    stray.unlink()
    migration.through("contract")
    migration("cleanup")
    assert contents(db) == before
