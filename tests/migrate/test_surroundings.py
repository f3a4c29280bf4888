"""What production has around a migration: poolers, default privileges, new owners, replicas."""

import re
from contextlib import closing

import pytest

from support.migration import SMALL_SCHEMA, STEPS, Migration, dump, finish, milliseconds
from support.program import ROOT
from support.server_process import PostgresqlProcess
from support.servers import PostgresqlDatabase
from support.tripwire import Tripwire
from support.waiting import wait_until


def test_a_transaction_pooler_is_left_as_it_was(idmill, small, db, pooler):
    db.execute("CREATE TRIGGER t BEFORE UPDATE ON orders FOR EACH ROW "
               "EXECUTE FUNCTION suppress_redundant_updates_trigger()",
               "CREATE VIEW v AS SELECT id + 1 FROM orders")
    pooled = pooler(db, "transaction")
    through = Migration(idmill, pooled)
    before, original = pooled.session_state(), dump(db)
    assert "Nothing was changed" in through("plan", "--keep-names")
    assert through.stage() == "not started"
    for step in [*STEPS, "run", "rollback", "cleanup"]:
        through.refuses("pooled-connection", step)
    assert dump(db) == original
    small("expand")
    assert through.stage() == "expanded" and "Step: backfill" in through("plan")
    assert pooled.session_state() == before


def test_a_session_pooler_takes_every_step(idmill, small, db, pooler):
    Migration(idmill, pooler(db, "session", default_pool_size=3))("run", "--yes")
    assert small.stage() == "contracted"


def test_what_idmill_makes_is_private_whatever_the_default_privileges(small, db, postgresql):
    anonymous = postgresql.role()
    db.execute(*(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON {kind} TO {anonymous.user}"
                 for kind in ["TABLES", "FUNCTIONS", "SCHEMAS"]))
    assert f"private to {db.user}" in small("plan")
    open_to_it = f"""
        SELECT relname FROM pg_class WHERE relowner = '{db.user}'::regrole AND relkind IN ('r', 'v')
          AND has_table_privilege('{anonymous.user}', oid, 'SELECT, INSERT, UPDATE, DELETE')
        UNION ALL SELECT proname FROM pg_proc
        WHERE proname ~ 'idmill' AND has_function_privilege('{anonymous.user}', oid, 'EXECUTE')"""
    exposed = []
    small.url = Tripwire(db, lambda: exposed.extend(postgresql.column(open_to_it))).url
    small("run", "--keep-names", "--yes")
    assert exposed == [] and db.value("SELECT count(*) FROM orders_id_map") == 20


@pytest.mark.parametrize("end", ["contract", "rollback"])
def test_the_tables_present_owner_is_followed(idmill, small, db, postgresql, end):
    small.through("verify")
    heir = postgresql.owner()
    postgresql.execute(f"REASSIGN OWNED BY {db.user} TO {heir.user}")
    Migration(idmill, postgresql)("verify")
    heir.execute("INSERT INTO items (order_id) VALUES (1)")
    Migration(idmill, heir)("switch")
    Migration(idmill, heir)(end, "--yes")
    assert heir.rows(f"SELECT relname FROM pg_class WHERE relowner = '{db.user}'::regrole") == []


def test_plan_says_what_an_administrator_lacks(idmill, small, db, postgresql):
    admin = postgresql.role("ALL ON SCHEMA public", db.user)
    postgresql.execute(f"REVOKE CREATE ON SCHEMA public FROM {db.user}")
    as_admin = Migration(idmill, admin)
    for step in ["plan", "expand"]:
        as_admin.refuses("unsupported-schema", step,
                         naming=[f"GRANT CREATE ON SCHEMA public TO {db.user}"])
    postgresql.execute(f"GRANT CREATE ON SCHEMA public TO {db.user}")
    if db.connection.info.server_version >= 160000:
        postgresql.execute(f"GRANT {db.user} TO {admin.user} WITH SET FALSE")
        as_admin.refuses("unsupported-schema", "plan", naming=["WITH SET TRUE"])
        postgresql.execute(f"GRANT {db.user} TO {admin.user} WITH SET TRUE")
    as_admin("run", "--yes")


@pytest.mark.parametrize("last", ["expand", "verify", "switch"])
def test_an_upsert_without_an_id_keeps_the_rows_own(small, db, last):
    db.execute("ALTER TABLE orders ADD UNIQUE (name)")
    small.through(last)
    ids = "SELECT id, uid FROM orders WHERE id <= 20 ORDER BY id"
    before = db.rows(ids)
    for key, values in [("id", "(1, NULL, 'a'), (30, NULL, 'b'), (2, NULL, 'c')"),
                        ("name", "(40, NULL, 'o3'), (41, NULL, 'd'), (42, NULL, 'o4')")]:
        db.execute(f"INSERT INTO orders (id, uid, name) VALUES {values} "
                   f"ON CONFLICT ({key}) DO UPDATE SET uid = excluded.uid, name = excluded.name")
    assert db.rows(ids) == before
    assert db.value("SELECT count(DISTINCT uid) FROM orders WHERE id > 20") == 2


def test_a_line_feed_in_a_columns_name_runs_nothing(idmill, db, twins):
    key, link = (db.quote(f"{stem}\n; DROP TABLE kept; --") for stem in ["id", "order_id"])
    db.execute(f"""CREATE TABLE kept (); CREATE TABLE orders ({key} serial PRIMARY KEY);
        CREATE TABLE items ({link} int REFERENCES orders); CREATE INDEX ON items ({link});
        INSERT INTO orders DEFAULT VALUES; INSERT INTO items VALUES (1)""")
    for kind in ["bigint", "v7"]:
        migration = Migration(idmill, db, "--kind", kind, "--keep-names", twins=twins)
        migration("plan", "--sql")
        migration("run", "--yes")
    assert db.value(f"SELECT count(*) FROM items JOIN orders ON {key} = {link}") == 1
    assert db.rows("TABLE kept") == []


def test_every_placeholder_of_a_template_resolves():
    folder = ROOT / "src" / "db" / "migrate" / "postgresql"
    sql = "\n".join(path.read_text() for path in folder.rglob("*.sql"))
    code = "\n".join(path.read_text() for path in folder.rglob("*.cpp"))
    templates = re.findall(r"(?m)^-- name: (\w+)$", sql)
    words = set(re.findall(r'\{"(\w+)",|bindings\["(\w+)"\]', code))
    known = {*templates, *(word for pair in words for word in pair)}
    statements = re.sub(r"(?m)^ *--.*$", "", sql)
    assert len(set(templates)) == len(templates)
    assert set(re.findall(r"\{([^}]*)\}", statements)) - known == set()
    assert set(re.findall(r'(?:statement|read|read_value|read_list)\(\s*"(\w+)"', code)) <= known
    # Only whole lines of comment are left out of a template.
    assert [line for line in statements.splitlines() if re.search(r"--.*\{", line)] == []


@pytest.mark.parametrize("zone, hours", [("CET", [1, 2]), ("utc", [0, 0]), ("EST5EDT", [-5, -4])])
def test_a_zone_that_is_also_an_abbreviation_has_its_summer(idmill, db, zone, hours):
    db.execute("CREATE TABLE orders (id serial PRIMARY KEY, made timestamp)",
               "INSERT INTO orders (made) VALUES ('2021-01-01'), ('2021-07-01')")
    Migration(idmill, db)("run", "--created-at", "made", "--time-zone", zone)
    db.execute("INSERT INTO orders (made) SELECT made FROM orders ORDER BY id")
    rows = db.rows("SELECT uid, extract(epoch FROM made)::bigint * 1000 FROM orders ORDER BY id")
    assert [(local - milliseconds(uid)) / 3600000 for uid, local in rows] == hours * 2


def test_the_replication_role_is_probed_without_set_config(idmill, small, db, postgresql):
    db.execute("CREATE TRIGGER t BEFORE UPDATE ON orders FOR EACH ROW "
               "EXECUTE FUNCTION suppress_redundant_updates_trigger()")
    postgresql.execute(f"GRANT SET ON PARAMETER session_replication_role TO {db.user}")
    # Some hosted servers allow it to SET alone.
    tripwire = Tripwire(db, lambda: False)
    tripwire.cuts = re.compile(rb"set_config\W+session_replication_role")
    small.url = tripwire.url
    try:
        assert "backfill sets session_replication_role" in small("plan", "--give-up-after", "1s")
        small("run", "--give-up-after", "1min")
    finally:
        postgresql.execute(f"REVOKE SET ON PARAMETER session_replication_role FROM {db.user}")


def test_a_step_that_is_cut_off_in_each_index_build_gives_up(small, db):
    small("expand")
    tripwire = Tripwire(db, lambda: False)
    tripwire.cuts = re.compile(rb"CREATE UNIQUE INDEX")
    small.url = tripwire.url
    small.refuses("gave-up", "backfill", "--give-up-after", "1s", naming=["the server"])


class Standby(PostgresqlProcess):
    def __init__(self, primary):
        super().__init__()
        self.primary = primary

    def install_command(self):
        return [str(self.bin / "pg_basebackup"), "--no-sync", "--checkpoint=fast",
                "--write-recovery-conf", f"--pgdata={self.data}", f"--dbname={self.primary.url}"]


def start_replica(primary):
    process = primary.cleanup.enter_context(closing(Standby(primary)))
    process.ready_line = "started streaming WAL"
    process.install()
    process.start()
    wait_until(lambda: primary.rows("SELECT 1 FROM pg_stat_replication WHERE replay_lsn > '0/0'"))
    replica = PostgresqlDatabase(str(process.folder), primary.name, primary.user, primary.password)
    primary.cleanup.enter_context(replica.cleanup)
    return replica


def test_max_lag_pauses_while_a_replica_is_behind(idmill, private_server):
    server = private_server("postgresql", wal_level="replica", max_wal_senders=4)
    db = server.owner()
    db.execute(SMALL_SCHEMA)
    migration = Migration(idmill, db)
    migration("expand")
    replica = start_replica(server)
    migration.refuses("bad-option", "backfill", "--max-lag", "1s", naming=["pg_read_all_stats"])
    server.execute(f"GRANT pg_read_all_stats TO {db.user}")
    replica.execute("SELECT pg_wal_replay_pause()")
    backfill = migration.start("backfill", "--max-lag", "100ms", "--max-rate", "10/s",
                               "--batch-size", "1")
    while "further behind than --max-lag" not in (line := backfill.stderr.readline()):
        assert line
    assert db.value("SELECT count(uid) FROM orders") < 20
    backfill.kill()
    replica.execute("SELECT pg_wal_replay_resume()")
    finish(migration.start("backfill", "--max-lag", "100ms"))
