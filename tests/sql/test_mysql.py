"""The script for MySQL and MariaDB, on whichever the suite runs against."""

from uuid import UUID

import pymysql
import pytest

from sql.cases import ULID, ULID_ID, V7, V7_MS, V7_ULID
from sql.implementations import install, manual_blocks, run_client
from support.server_process import free_port
from support.waiting import wait_until


@pytest.fixture
def installed(mysql, idmill):
    install(mysql, idmill)
    return mysql


def test_an_ordinary_user_can_install_it_twice_and_undo_it(mysql, idmill):
    owner = mysql.owner()
    install(owner, idmill)
    install(owner, idmill)
    owner.execute("CREATE TABLE t AS SELECT uuid7() AS id")
    install(owner, idmill, "--uninstall")
    assert owner.rows("SHOW FUNCTION STATUS WHERE db = DATABASE()") == []
    assert UUID(bytes=owner.value("SELECT id FROM t")).version == 7


@pytest.mark.parametrize("mode", ["", "ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH"])
def test_the_installer_s_mode_and_character_set_do_not_matter(mysql, idmill, mode):
    mysql.execute(f"ALTER DATABASE {mysql.name} CHARACTER SET latin1")
    script = f"SET NAMES latin1; SET sql_mode = '{mode}'; SET @mode = @@sql_mode;\n" + idmill(
        "sql", mysql.engine) + "SELECT @mode = @@sql_mode AS kept;"
    result = run_client(mysql, script)
    assert result.stdout.split() == ["kept", "1"], result.stderr
    assert mysql.value(f"SELECT uuid_to_text(ulid_to_uuid('{ULID}'))") == str(ULID_ID)
    assert set(mysql.value("SELECT nanoid_custom(99, '🐘é')")) == {"🐘", "é"}
    with pytest.raises(pymysql.OperationalError, match="repeats"):
        mysql.execute("SELECT nanoid_custom(9, 'aba')")


@pytest.mark.parametrize("zone", ["-11:00", "+05:45"])
def test_the_connection_s_zone_does_not_change_the_clock(installed, zone):
    installed.execute(f"SET time_zone = '{zone}', timestamp = {V7_MS // 1000}")
    for made in installed.rows("SELECT uuid7(), ulid_to_uuid(ulid())")[0]:
        assert made[:6] == V7.bytes[:6]


@pytest.mark.parametrize("function", ["uuid7_floor", "ulid_floor", "uuid7_at"])
def test_a_time_with_no_zone_is_taken_only_in_utc(installed, function):
    installed.execute(f"SET time_zone = '+00:00', timestamp = {V7_MS // 1000}")
    assert installed.value(f"SELECT {function}(NOW())")[:6] == V7.bytes[:6]
    installed.execute("SET time_zone = '+02:00'")
    for moment in ("NOW() - INTERVAL 1 HOUR", "UTC_TIMESTAMP()", "CURDATE()", "'2500-01-01'"):
        with pytest.raises(pymysql.OperationalError, match="ambiguous time") as raised:
            installed.execute(f"SELECT {function}({moment})")
    advised = raised.value.args[1].split("as in ")[1]
    assert installed.value(f"SELECT {function}({advised})")[:6] == V7.bytes[:6]


def test_a_zone_that_is_utc_only_in_winter_is_refused_in_winter(private_server, idmill):
    london = private_server("mysql")
    london.execute(
        "INSERT INTO mysql.time_zone VALUES (1, 'N')",
        "INSERT INTO mysql.time_zone_name VALUES ('London', 1)",
        "INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 0, 0, ''), (1, 1, 3600, 1, '')",
        "INSERT INTO mysql.time_zone_transition VALUES (1, 1743296400, 1), (1, 1761440400, 0)",
        "SET time_zone = 'London'")
    install(london, idmill)
    with pytest.raises(pymysql.OperationalError, match="ambiguous time"):
        london.execute("SELECT uuid7_floor('2022-02-22')")


def test_uuid7_keeps_increasing_when_the_clock_steps_back(installed):
    first = installed.value("SELECT uuid7()")
    installed.execute(f"SET timestamp = {V7_MS // 1000}")
    assert installed.value("SELECT uuid7()") > first


def test_a_floor_bound_uses_the_key(installed):
    installed.execute("CREATE TABLE t (id BINARY(16) PRIMARY KEY, note INT)")
    installed.insert("t", [((V7.int + (hour * 3_600_000 << 80)).to_bytes(16, "big"), 0)
                           for hour in range(1000)])

    # MySQL's EXPLAIN runs no stored function, and so shows a scan that does not happen.
    def rows_read():
        counters = installed.rows("SHOW SESSION STATUS LIKE 'Handler_read%next'")
        return sum(int(count) for _, count in counters)

    before = rows_read()
    assert len(installed.rows("SELECT * FROM t WHERE id >= uuid7_floor('2022-02-23 00:00Z')"
                              " AND id < uuid7_floor('2022-02-24 00:00Z')"
                              " AND uuid7_time(id) IS NOT NULL")) == 24
    assert 24 <= rows_read() - before < 100


def test_the_engine_s_own_uuids_are_read_and_written(installed):
    if installed.engine == "mariadb":
        column, literal = "UUID", f"'{V7}'"
    else:
        column, literal = "BINARY(16)", f"UUID_TO_BIN('{V7}')"
    installed.execute(f"CREATE TABLE t (id {column} PRIMARY KEY)",
                      f"INSERT INTO t VALUES ({literal}), (uuid7())")
    assert installed.rows("SELECT uuid_to_ulid(id), ulid_time(id) = uuid7_time(id) FROM t"
                          " WHERE id < uuid7_floor('2023-01-01 00:00Z')") == [(V7_ULID, 1)]


def test_the_manual_s_default_makes_a_v7_for_each_row(mysql):
    (create_table,) = (block for block in manual_blocks("sql") if "RANDOM_BYTES" in block
                       and "CREATE TABLE" in block)
    mysql.execute(create_table, f"SET time_zone = '+09:00', timestamp = {V7_MS // 1000}")
    mysql.insert("orders (total)", [(n,) for n in range(500)])
    ids = [UUID(bytes=each) for each in mysql.column("SELECT id FROM orders")]
    assert len(set(ids)) == 500
    assert {(each.version, each.int >> 80) for each in ids} == {(7, V7_MS)}
    assert len({each.bytes[8] for each in ids}) > 50


def test_the_manual_s_new_column_has_the_same_ids_on_a_replica(private_server):
    port = free_port()
    primary = private_server("mysql", log_bin="binlog", server_id=1, port=port)
    replica = private_server("mysql", server_id=2)
    change, word = ("MASTER", "MASTER") if primary.engine == "mariadb" else (
        "REPLICATION SOURCE", "SOURCE")
    replica.execute(
        f"CHANGE {change} TO {word}_HOST = '127.0.0.1', {word}_PORT = {port}, {word}_USER = "
        f"'{primary.user}', {word}_PASSWORD = '{primary.password}'"
        + (", SOURCE_SSL = 1" if word == "SOURCE" else ""), "START REPLICA")
    (recipe,) = (block for block in manual_blocks("sql") if "ADD COLUMN" in block)
    primary.execute("CREATE TABLE customers (n INT PRIMARY KEY)",
                    "INSERT INTO customers VALUES (1), (2)", *recipe.split(";")[:-1],
                    "INSERT INTO customers (n) VALUES (3)", "CREATE DATABASE caught_up")
    wait_until(lambda: replica.rows("SHOW DATABASES LIKE 'caught_up'"))
    ids = f"SELECT uid FROM {primary.name}.customers ORDER BY n"
    assert replica.column(ids) == primary.column(ids)
    assert [UUID(bytes=each).version for each in set(primary.column(ids))] == [7] * 3
