"""Copies of tables beside writers, with kills, crashes and a replica.

With IDMILL_LONG_TESTS=1, the server crashes under every change that idmill makes.
"""

import os
import re

import pytest

from support.killer import Crasher, Killer
from support.migration import STEPS, Migration
from support.mysql_ledger import BUSY_SHOP, RENUMBERING, RETRIED, SERVER_IS_DOWN, WRITES, Office
from support.mysql_migration import (UUIDS, catch_up, contents, dump, is_mysql_9,
                                     skip_unless_triggers_are_copied)
from support.servers import MysqlDatabase

LONG = bool(os.environ.get("IDMILL_LONG_TESTS"))
# With these, a v7 has each table copied to add its twins, to move its key and to drop its integers.
FULLTEXT = ["ALTER TABLE orders ADD FULLTEXT order_words (tag)",
            "ALTER TABLE items ADD FULLTEXT item_words (tag)"]


@pytest.fixture
def control(mysql_server):
    database = MysqlDatabase.fresh(mysql_server)
    yield database
    database.drop()


def with_plain_heads(programs):
    """A trigger that is recovered from its stand-in, after a kill, has its head spelt anew."""
    return re.sub(r"TRIGGER `?(\w+)`? (\w+ \w+) ON `?(\w+)`? FOR EACH ROW(\\n)? +",
                  r"TRIGGER \1 \2 ON \3 FOR EACH ROW ", str(programs))


class Trial:
    def __init__(self, idmill, db, control, kind, **office):
        self.db, self.kind = db, kind
        self.migration = Migration(idmill, db, f"--kind={kind}", "--guard-triggers",
                                   "--batch-size=40")
        # A v7's backfill can miss a row whose key changes under it, and `verify` then refuses.
        writes = WRITES + [RENUMBERING] * (kind == "bigint")
        if kind == "v7":
            skip_unless_triggers_are_copied(db)
        changes = FULLTEXT * (kind == "v7")
        if is_mysql_9(db):
            # With no migration at all, this shop's REPLACE of a parent aborts MySQL 9.6.0.
            writes = [sql for sql in writes if not sql.startswith("REPLACE INTO orders")]
            changes = [f"DROP TRIGGER {name}" for name in re.findall(r"TRIGGER (\w+)", BUSY_SHOP)]
        self.office = Office(db, control, changes, writes, **office)
        self.original = dump(db)

    def take(self, steps, run=None):
        for step in steps:
            if step == "contract" and self.kind == "v7":
                self.office.use(UUIDS)
            self.office.work()
            (run or self.run)(step)
        self.office.check()
        self.check_schema(steps[-1], with_plain_heads if run and self.kind == "v7" else str)

    def run(self, step):
        self.migration(step, "--yes")

    def check_schema(self, last, spell):
        if last == "rollback":
            assert dump(self.db) == self.original
            return
        self.migration("cleanup")
        tables, *programs = dump(self.db)
        assert spell(programs) == spell([*self.original[1:]]) and "idmill" not in str(tables)
        if self.kind == "bigint":
            wide = r"\1 bigint(20)" if self.db.engine == "mariadb" else r"\1 bigint"
            assert tables == {name: re.sub(r"(`\w*(id|Id)`) int\S*", wide, definition)
                              for name, definition in self.original[0].items()}


@pytest.mark.parametrize("kind, last", [
    ("bigint", "contract"), ("bigint", "rollback"),
    pytest.param("v7", "contract", marks=pytest.mark.slow), *[("v7", "rollback")] * LONG])
def test_writers_get_the_answers_of_a_database_left_alone(idmill, copier, control, kind, last):
    Trial(idmill, copier, control, kind).take([*STEPS[:-1], last])


@pytest.mark.slow
@pytest.mark.parametrize("kind, log_format", [
    ("bigint", "ROW"), *[("bigint", "MIXED"), ("v7", "ROW"), ("v7", "MIXED")] * LONG])
def test_a_replica_ends_equal_after_a_kill_at_every_change(idmill, pair, control, kind, log_format):
    source, replica = pair(log_format)
    trial = Trial(idmill, source, control, kind)
    trial.take(STEPS, Killer(trial.migration).run)
    catch_up(source, replica)
    assert contents(replica) == contents(source)
    assert dump(replica) == dump(source)
    Migration(idmill, replica, "--kind=bigint", table=f"{source.name}.audit").refuses(
        "unsupported-schema", "plan", naming=["is a replica"])


@pytest.mark.slow
@pytest.mark.parametrize("kind, steps", [
    ("bigint", STEPS[:2]), *[("bigint", STEPS[:4]), ("v7", STEPS[:4])] * LONG])
def test_a_rollback_is_killed_at_every_change(idmill, copier, control, kind, steps):
    trial = Trial(idmill, copier, control, kind)
    for step in steps:
        trial.run(step)
    trial.take(["rollback"], Killer(trial.migration).run)


@pytest.mark.slow
@pytest.mark.parametrize("kind, last", [
    ("bigint", "contract"), *[("bigint", "rollback"), ("v7", "contract")] * LONG])
def test_every_step_outlasts_a_crash_of_the_server(idmill, private_server, control, kind, last):
    if control.value("SELECT VERSION()").startswith("8."):
        pytest.skip("after a restart, MySQL 8 itself can fail to enforce the shop's foreign keys")
    trial = Trial(idmill, private_server("mysql"), control, kind, bearable=RETRIED | SERVER_IS_DOWN)
    trial.take([*STEPS[:-1], last], Crasher(trial.migration, stride=1 if LONG else 15).run)
