"""What both PostgreSQL implementations promise the planner, and the people who back them up."""

import subprocess

import psycopg
import pytest

from sql.cases import ULID, ULID_ID, V7
from sql.implementations import install, manual_blocks, run_client
from support.program import BUILD
from support.staged_postgresql import pg_config

BOTH = ["postgresql_plain", "postgresql_extension"]
NEW = {"uuid7", "uuid7_at", "uuid4", "ulid", "nanoid"}


@pytest.fixture(params=BOTH)
def installed(request, idmill):
    """A database of its own, with the functions in a schema that an ordinary user put them in."""
    plain = request.param == "postgresql_plain"
    admin = request.getfixturevalue("postgresql" if plain else "staged")
    database = admin.owner()
    database.execute("CREATE SCHEMA ids", "ALTER ROLE CURRENT_USER SET search_path = ids, public")
    database.reconnect()
    if plain:
        install(database, idmill)
    else:
        database.execute("CREATE EXTENSION idmill")
    database.pg_dump = f"{database.bin if plain else pg_config(BUILD, 'bindir')}/pg_dump"
    return database


def plan(database, query):
    return "\n".join(database.column(f"EXPLAIN (COSTS OFF) {query}"))


@pytest.mark.parametrize("functions", BOTH, indirect=True)
def test_declarations_are_truthful(functions):
    ordered = {"uuid7", "ulid"} if "extension" in functions.traits else {"uuid7"}
    rows = functions.database.rows("SELECT proname::text, provolatile::text, proisstrict,"
                                   " proparallel::text FROM pg_proc"
                                   " WHERE pronamespace = 'public'::regnamespace")
    assert len(rows) >= 14
    for name, *declared in rows:
        volatility, parallel = "v" if name in NEW else "i", "r" if name in ordered else "s"
        assert declared == [volatility, True, parallel], name


@pytest.mark.parametrize("functions", BOTH, indirect=True)
@pytest.mark.parametrize("call, sqlstate", [
    ("ulid_to_uuid('x')", "22P02"), ("uuid7_at('1960-01-01')", "22008"), ("nanoid(0)", "22023"),
    ("nanoid(3, 'aa')", "22023"),
])
def test_errors_have_the_standard_codes(functions, call, sqlstate):
    with pytest.raises(psycopg.Error) as raised:
        functions.database.execute(f"SELECT {call}")
    assert raised.value.sqlstate == sqlstate


@pytest.mark.parametrize("functions", BOTH, indirect=True)
def test_literals_and_named_arguments_need_no_casts(functions):
    assert functions.database.rows(
        f"SELECT ulid_time('{ULID}') = ulid_time('{ULID_ID}'), ulid_time(NULL),"
        f" uuid7_time(id => '{V7}') = uuid7_time(uuid7_at(moment => '2022-02-22 19:22:22Z')),"
        " length(nanoid(alphabet => 'ab', length => 3))") == [(True, None, True, 3)]


@pytest.mark.parametrize("floor", ["uuid7_floor", "ulid_floor"])
def test_a_floor_bound_uses_the_index_and_prunes_partitions(installed, floor):
    installed.execute("CREATE TABLE events (id uuid PRIMARY KEY, n int) PARTITION BY RANGE (id)")
    for year in (2020, 2021, 2022):
        installed.execute(f"CREATE TABLE events_{year} PARTITION OF events FOR VALUES"
                          f" FROM ({floor}('{year}-01-01Z')) TO ({floor}('{year + 1}-01-01Z'))")
    installed.execute("INSERT INTO events SELECT uuid7_at(t) FROM generate_series("
                      "timestamptz '2020-01-01Z', '2022-12-31Z', '4 hours') AS t", "ANALYZE events")
    query = ("SELECT * FROM events"
             f" WHERE id >= {floor}('2021-03-01Z') AND id < {floor}('2021-03-02Z')"
             " AND uuid7_time(id) IS NOT NULL")
    steps = plan(installed, query)
    assert "events_2021_pkey" in steps and "Index Cond" in steps
    assert "events_2020" not in steps and "events_2022" not in steps
    assert len(installed.rows(query)) == 6
    recent = f"SELECT * FROM events WHERE id >= {floor}(now() - interval '1 day')"
    assert "Subplans Removed: 3" in plan(installed, recent)


def test_the_manual_s_examples_run(installed):
    script = "".join(block for block in manual_blocks("sql") if "uuid PRIMARY KEY" in block)
    result = run_client(installed, script.replace("CREATE EXTENSION idmill;", ""))
    assert result.stdout == "01FWHE4YDGFK1SHH6W1G60EECF|2022-02-22 19:22:22+00\n", result.stderr
    assert installed.value("SELECT count(*) FROM events_2030") == 0


def test_only_unordered_ids_are_made_by_parallel_workers(installed):
    installed.execute("CREATE TABLE numbers AS SELECT generate_series(1, 3000) AS n",
                      "SET parallel_setup_cost = 0", "SET parallel_tuple_cost = 0",
                      "SET min_parallel_table_scan_size = 0",
                      "SET parallel_leader_participation = off")
    query = "SELECT uuid7(), uuid4() FROM numbers WHERE nanoid() <> ''"
    in_workers = "\n".join(installed.column(f"EXPLAIN VERBOSE {query}")).split("Parallel Seq")[1]
    assert "nanoid(" in in_workers and "uuid7(" not in in_workers
    ordered, unordered = zip(*installed.rows(query))
    assert list(ordered) == sorted(set(ordered)) and len(set(unordered)) == 3000


def test_a_dump_restores_under_its_empty_search_path(installed):
    installed.execute(
        "CREATE TABLE public.t (id uuid DEFAULT uuid7(), code text DEFAULT ulid()"
        " CHECK (ulid_time(code) > 'epoch'), made timestamptz"
        " GENERATED ALWAYS AS (uuid7_time(id)) STORED)",
        "CREATE INDEX ON t (uuid_to_ulid(id))", "INSERT INTO t DEFAULT VALUES")
    before = installed.rows("SELECT * FROM t")
    dump = subprocess.check_output([installed.pg_dump, "--no-acl", installed.url], text=True)
    installed.execute("DROP TABLE t", "DROP SCHEMA ids CASCADE")
    result = run_client(installed, dump)
    assert result.returncode == 0, result.stderr
    assert installed.rows("SELECT * FROM t") == before and before[0][2] is not None


def test_a_column_with_a_nondeterministic_collation_is_read_alike(installed):
    installed.skip_without_icu()
    installed.execute(
        "CREATE COLLATION loose (provider = icu, locale = 'tr-u-ks-level1', deterministic = false)",
        "CREATE TABLE t (code text COLLATE loose, alphabet text COLLATE loose)",
        f"INSERT INTO t VALUES ('{ULID.lower()}', 'aA')")
    ((value, nanoid),) = installed.rows("SELECT ulid_to_uuid(code), nanoid(99, alphabet) FROM t")
    assert value == ULID_ID and set(nanoid) == {"a", "A"}


def test_the_script_can_be_run_again_and_undone(postgresql, idmill):
    install(postgresql, idmill)
    postgresql.execute("CREATE TABLE t (id uuid DEFAULT uuid7())", "INSERT INTO t DEFAULT VALUES")
    postgresql.execute("SET standard_conforming_strings = off", idmill("sql", "postgresql"),
                       "INSERT INTO t DEFAULT VALUES")
    refusal = run_client(postgresql, idmill("sql", "postgresql", "--uninstall"))
    assert refusal.returncode != 0 and "default value for column id" in refusal.stderr

    postgresql.execute("ALTER TABLE t ALTER id DROP DEFAULT")
    install(postgresql, idmill, "--uninstall")
    assert postgresql.rows("SELECT FROM pg_proc WHERE pronamespace = 'public'::regnamespace") == []
    assert postgresql.value("SELECT count(DISTINCT id) FROM t") == 2
