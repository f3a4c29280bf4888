import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from sql.cases import KEY, V7
from sql.implementations import run_client
from support.program import BUILD
from support.readme import first_id
from support.staged_postgresql import install_component


def test_it_moves_between_schemas_and_leaves_data_when_dropped(staged):
    staged.execute("CREATE EXTENSION idmill", "CREATE TABLE t (id uuid DEFAULT uuid7())",
                   "CREATE SCHEMA elsewhere", "ALTER EXTENSION idmill SET SCHEMA elsewhere",
                   "INSERT INTO t DEFAULT VALUES")
    made = staged.value("SELECT id FROM t WHERE elsewhere.uuid7_time(id) IS NOT NULL")
    staged.execute("DROP EXTENSION idmill CASCADE")
    assert staged.column("SELECT id FROM t") == [made]


def test_the_readmes_line(staged):
    create, select = first_id("SQL")
    staged.execute(create)
    assert staged.value(select).version == 7


def test_the_plain_script_does_not_overwrite_it(staged, idmill):
    staged.execute("CREATE EXTENSION idmill")
    assert "already provides" in run_client(staged, idmill("sql", "postgresql")).stderr
    assert staged.value("SELECT prosrc FROM pg_proc WHERE proname = 'uuid7'") == "idmill_sql_uuid7"


@pytest.mark.parametrize("preload", ["", "idmill"])
def test_backends_never_share_an_id(staging, private_server, preload):
    database = private_server("postgresql", staging.programs, **staging.settings,
                              shared_preload_libraries=preload)
    database.execute("CREATE EXTENSION idmill")

    # The times are cut off: they would tell ids apart even if backends drew the same random bits.
    def draw(_):
        with closing(database.open()) as connection:
            return connection.execute(
                "SELECT right(uuid7()::text, 17), right(ulid(), 16), uuid4(), nanoid(),"
                " uuid7_at('2022-02-22') FROM generate_series(1, 3000)").fetchall()

    with ThreadPoolExecutor(4) as pool:
        rows = [row for batch in pool.map(draw, range(8)) for row in batch]
    assert [len(set(column)) for column in zip(*rows)] == [8 * 3000] * 5


def test_errors_and_changing_keys_leak_no_memory(postgresql_extension):
    database = postgresql_extension.database
    churn = f"""DO $$ BEGIN FOR i IN 1..3000 LOOP BEGIN
        EXECUTE 'SELECT count(id_mask(n, $1, n::text) || nanoid(2, n || $2))'
                ' FROM generate_series(2, -1, -1) AS n' USING '{KEY}', 'abc';
      EXCEPTION WHEN invalid_parameter_value THEN END; END LOOP; END $$"""

    def resident_kib():
        status = database.value("SELECT pg_read_file('/proc/self/status')")
        return int(status.split("RssAnon:")[1].split()[0])

    database.execute(churn)
    before = resident_kib()
    database.execute(churn)
    # One masker holds over a kibibyte.
    assert resident_kib() - before < 1000


def test_text_is_converted_from_the_encoding_of_the_database(staged, library):
    name = staged.name + "_latin1"
    staged.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'LATIN1'")
    with psycopg.connect(staged.url, dbname=name, autocommit=True) as connection:
        connection.execute("CREATE EXTENSION idmill")
        masked, nanoid = connection.execute(
            f"SELECT id_mask('{V7}', '{KEY}', 'año'), nanoid(99, 'äñ')").fetchone()
        assert masked == library.id_mask(V7, KEY, "año") and set(nanoid) == {"ä", "ñ"}
        with pytest.raises(psycopg.DataError, match="found 'ñ'"):
            connection.execute("SELECT ulid_to_uuid('01ñ')")


def test_an_install_has_three_files_that_export_only_entry_points(tmp_path, postgresql_extension):
    install_component(BUILD, "postgresql", tmp_path)
    files = {path.name: path for path in tmp_path.rglob("*") if path.is_file()}
    assert set(files) == {"idmill.so", "idmill.control", "idmill--1.0.sql"}
    used = postgresql_extension.database.column(
        "SELECT prosrc FROM pg_proc WHERE probin = 'idmill'")
    exported = subprocess.check_output(["nm", "-Dj", "--defined-only", files["idmill.so"]],
                                       text=True)
    assert set(exported.split()) == {"Pg_magic_func", *used, *(f"pg_finfo_{name}" for name in used)}
