import re
import sqlite3
import subprocess
import sys

import pytest

from sql.cases import KEY, ULID, ULID_ID, V7
from sql.implementations import SQLITE_MODULE, load_sqlite_module, manual_blocks
from support.program import BUILD
from support.staged_postgresql import install_component


@pytest.fixture
def loaded(sqlite):
    load_sqlite_module(sqlite.connection)
    sqlite.execute("PRAGMA trusted_schema = off")
    return sqlite


def test_the_shell_loads_the_installed_module_and_reports_errors(tmp_path):
    install_component(BUILD, "sqlite", tmp_path)
    script = (f".load {tmp_path}/lib/sqlite3/idmill\nSELECT ulid_to_uuid('no');\n"
              f"SELECT uuid_to_text(ulid_to_uuid('{ULID}')), ulid_time('{ULID}');\n")
    result = subprocess.run(["sqlite3", "-init", "/dev/null", "-batch"], input=script,
                            capture_output=True, text=True)
    assert result.stdout == f"{ULID_ID}|2016-07-30 23:54:10.259\n"
    assert "invalid ULID: expected a Crockford digit" in result.stderr


def test_the_manual_s_python_runs(tmp_path):
    (program,) = manual_blocks("python")
    program = program.replace("/usr/lib/sqlite3", str(SQLITE_MODULE.parent))
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert re.fullmatch(r"\[\('[-0-9a-f]{36}', '[-0-9 :.]{23}'\)\]\n", output)


def test_it_exports_only_its_entry_point():
    exported = subprocess.check_output(["nm", "-Dj", "--defined-only", SQLITE_MODULE], text=True)
    assert exported.split() == ["sqlite3_idmill_init"]


def test_new_ids_are_defaults_in_an_untrusted_schema(loaded):
    loaded.execute("CREATE TABLE t (n, id BLOB PRIMARY KEY DEFAULT (uuid7()), b DEFAULT (uuid4()),"
                   " c DEFAULT (ulid()), d DEFAULT (nanoid(8, 'abcdefghijklmnop'))) WITHOUT ROWID",
                   "INSERT INTO t (n) VALUES (1), (2), (3)")
    assert loaded.column("SELECT n FROM t ORDER BY id") == [1, 2, 3]
    assert [len(set(column)) for column in zip(*loaded.rows("SELECT * FROM t"))] == [3] * 5


@pytest.mark.parametrize("expression", [
    "uuid_to_ulid(id)", "uuid_to_text(id)", "uuid7_time(id)", "ulid_time(id)",
    "ulid_to_uuid(uuid_to_ulid(id))", "text_to_uuid(hex(id))", "uuid7_floor(ulid_time(id))",
    "ulid_floor(ulid_time(id))", f"id_mask(id, '{KEY}')",
])
def test_a_deterministic_function_serves_in_an_index(loaded, expression):
    loaded.execute("CREATE TABLE t (id BLOB)", f"CREATE INDEX by_it ON t ({expression})",
                   "INSERT INTO t VALUES (uuid7())")
    wanted = [loaded.value(f"SELECT {expression} FROM t")]
    query = f"SELECT count(*) FROM t WHERE {expression} = %s"
    assert "INDEX by_it" in loaded.rows(f"EXPLAIN QUERY PLAN {query}", wanted)[0][3]
    assert loaded.value(query, wanted) == 1


@pytest.mark.parametrize("expression", ["uuid7()", "uuid4()", "uuid7_at(n)", "ulid()", "nanoid(n)"])
def test_a_new_id_is_refused_in_an_index(loaded, expression):
    loaded.execute("CREATE TABLE t (n)")
    with pytest.raises(sqlite3.OperationalError, match="non-deterministic"):
        loaded.execute(f"CREATE INDEX by_it ON t ({expression})")


def test_a_floor_bound_uses_the_key(loaded):
    loaded.execute("CREATE TABLE t (id BLOB PRIMARY KEY) WITHOUT ROWID",
                   "INSERT INTO t VALUES (uuid7()), (uuid7_at(datetime('now', '-2 days')))")
    query = "SELECT id FROM t WHERE id >= uuid7_floor(datetime('now', '-1 day'))"
    assert "USING PRIMARY KEY (id>?)" in loaded.rows(f"EXPLAIN QUERY PLAN {query}")[0][3]
    assert len(loaded.rows(query)) == 1


def test_data_outlives_the_extension(loaded):
    loaded.execute("CREATE TABLE t (id BLOB PRIMARY KEY DEFAULT (uuid7()))",
                   "INSERT INTO t DEFAULT VALUES")
    without = loaded.connect()
    without.execute("INSERT INTO t VALUES (?)", [V7.bytes])
    without.execute("VACUUM")
    assert without.execute("SELECT count(*) FROM t").fetchone() == (2,)


def test_a_utf16_database_gives_the_same_results(loaded, library):
    loaded.execute("PRAGMA encoding = 'UTF-16le'", "CREATE TABLE t (code, context)",
                   f"INSERT INTO t VALUES ('{ULID}', 'año')")
    assert loaded.rows(f"SELECT uuid_to_ulid(ulid_to_uuid(code)), id_mask(7, '{KEY}', context)"
                       " FROM t") == [(ULID, library.id_mask(7, KEY, "año").bytes)]


@pytest.mark.parametrize("call, reason", [
    ("nanoid(2.5)", "must be an integer"), ("nanoid('many')", "must be an integer"),
    ("ulid_to_uuid(uuid7())", "is a blob"), (f"id_mask(1.5, '{KEY}')", "invalid UUID"),
    ("uuid_to_ulid('0123456789abcdef')", "invalid UUID"),
    (f"ulid_to_uuid('{ULID}' || char(0))", "too long"),
])
def test_a_value_of_the_wrong_type_is_refused(loaded, call, reason):
    with pytest.raises(sqlite3.OperationalError, match=reason):
        loaded.execute(f"SELECT {call}")
