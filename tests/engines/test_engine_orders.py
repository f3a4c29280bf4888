import random
import re
import uuid

import pymysql

from engines.id_columns import TYPES, stored

EDGES = [0x00, 0x01, 0x10, 0x5F, 0x60, 0x70, 0x7F, 0x80, 0x81, 0xBF, 0xFF]


def awkward_ids():
    """Each single bit, random values, and every edge of the two bytes that MariaDB looks at."""
    source = random.Random(1)
    numbers = {1 << bit for bit in range(128)} | {source.getrandbits(128) for _ in range(300)}
    numbers |= {source.getrandbits(128) & ~(0xFF << 72 | 0xFF << 56) | six << 72 | eight << 56
                for six in EDGES for eight in EDGES}
    return [str(uuid.UUID(int=number)) for number in source.sample(sorted(numbers), len(numbers))]


IDS = awkward_ids()


def sorted_by_engine(database):
    return [IDS[n] for n in database.column("SELECT n FROM t ORDER BY id")]


def test_plain_storages_sort_by_bytes(idmill, database):
    expected = idmill.lines("sort", input="\n".join(IDS))
    for column, sql_type in TYPES[database.engine].items():
        if (database.engine, column) != ("mariadb", "uuid"):
            database.execute(f"CREATE TABLE t (id {sql_type} PRIMARY KEY, n int)")
            database.insert("t", ((stored(uuid.UUID(id).int, column), n)
                                  for n, id in enumerate(IDS)))
            assert sorted_by_engine(database) == expected, column
            database.execute("DROP TABLE t")


def test_each_servers_own_reordering(idmill, mysql):
    """MySQL has the swap flag, and MariaDB the UUID type."""
    check = check_mariadb_uuid if mysql.engine == "mariadb" else check_swap_flag
    check(idmill, mysql)


def check_swap_flag(idmill, mysql):
    mysql.execute("CREATE TABLE t (id BINARY(16) PRIMARY KEY, n int)")
    mysql.execute("INSERT INTO t VALUES " + ",".join(
        f"(UUID_TO_BIN('{id}', 1), {n})" for n, id in enumerate(IDS)))
    assert sorted_by_engine(mysql) == idmill.lines("sort", "--order", "mysql-swap", *IDS)


def check_mariadb_uuid(idmill, mariadb):
    result = idmill.run("sort", "--order", "mariadb", input="\n".join(IDS))
    changes = {int(line) - 1: changed for line, changed in re.findall(
        r"line (\d+).* changes it to (\S+)", result.stderr)}
    mariadb.execute("CREATE TABLE t (id UUID PRIMARY KEY, n int)", "BEGIN")
    refused = []
    for n, id in enumerate(IDS):
        try:
            mariadb.insert("t", [(id, n)])
        except pymysql.OperationalError as error:
            assert "Incorrect uuid value" in str(error)
            refused.append(n)
    assert sorted_by_engine(mariadb) == result.stdout.splitlines()
    assert refused == list(changes) and len(refused) > 50

    mariadb.execute("COMMIT", "CREATE TABLE b (id UUID, n int)")
    mariadb.execute("INSERT INTO b VALUES " + ",".join(
        f"(X'{uuid.UUID(id).hex}', {n})" for n, id in enumerate(IDS)))
    # No ORDER BY: sorting copies the rows, which changes a few of these values a second time.
    assert dict(mariadb.rows("SELECT n, id FROM b")) == dict(enumerate(IDS)) | changes
