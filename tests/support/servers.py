"""Fixtures that give a test a database of its own on a real engine.

They use the servers of scripts/with-servers. Without those, they start what the tests ask for.
"""

import os
import secrets
import sqlite3
from contextlib import ExitStack, closing
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from support.server_process import MysqlProcess, PostgresqlProcess, mysql_program, postgresql_bin


class Database:
    """`url` is for idmill. `engine` is postgresql, mariadb, mysql or sqlite."""

    def __init__(self):
        self.cleanup = ExitStack()
        self._connection = None

    def connect(self):
        """A new connection in autocommit, closed when the test ends."""
        return self.cleanup.enter_context(closing(self.open()))

    @property
    def connection(self):
        self._connection = self._connection or self.connect()
        return self._connection

    def reconnect(self):
        self._connection = None

    def execute(self, *statements):
        for statement in statements:
            self.rows(statement)

    def rows(self, sql, parameters=None):
        """Parameters are marked %s, on every engine."""
        with closing(self.connection.cursor()) as cursor:
            if parameters is None:
                cursor.execute(sql)
            else:
                cursor.execute(sql.replace("%s", self.marker), parameters)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def column(self, sql, parameters=None):
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql, parameters=None):
        return self.rows(sql, parameters)[0][0]

    def insert(self, table, rows):
        """Inserts tuples. `table` is SQL, and may have a list of columns."""
        rows = list(rows)
        for start in range(0, len(rows), 1000):
            batch = rows[start:start + 1000]
            marks = ",".join(["(" + ",".join(["%s"] * len(batch[0])) + ")"] * len(batch))
            target = table if self.engine == "sqlite" else table.replace("%", "%%")
            self.rows(f"INSERT INTO {target} VALUES {marks}", [v for row in batch for v in row])

    def quote(self, name):
        mark = self.quote_mark
        return mark + name.replace(mark, mark * 2) + mark


class SqliteDatabase(Database):
    engine = "sqlite"
    marker = "?"
    quote_mark = '"'

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.url = f"sqlite:{path}"
        self.client = ["sqlite3", "-bail", "-init", os.devnull, str(path)]
        path.touch()

    def open(self):
        return sqlite3.connect(self.path, isolation_level=None, timeout=60, check_same_thread=False)


class ServerDatabase(Database):
    marker = "%s"

    def __init__(self, place, name, user, password, port=None):
        """`place` is the socket for MySQL, and its folder for PostgreSQL, whose `port` names it."""
        super().__init__()
        self.place, self.name, self.user, self.password = place, name, user, password
        self.url = self.url_form.format(
            login=f"{user}:{quote(password, safe='')}", name=name, place=quote(place))
        self.port = port
        self.url += f"&port={port}" if port else ""

    @classmethod
    def fresh(cls, server_url):
        """A new database on a server, for its superuser."""
        url = urlsplit(server_url)
        (place,), *port = parse_qs(url.query).values()
        login = url.username, url.password, *(number for (number,) in port)
        server = cls(place, url.path[1:], *login)
        database = cls(place, "test_" + secrets.token_hex(6), *login)
        database.server, database.roles = server, []
        with server.cleanup:
            server.execute(f"CREATE DATABASE {database.name}")
        return database

    def drop(self):
        self.cleanup.close()
        self.server.reconnect()
        with self.server.cleanup:
            self.server.execute(self.drop_database.format(self.name))
            self.server.execute(*(f"DROP USER {role}" for role in self.roles))

    def role(self, *grants, password=None):
        """This database as a new user who has only the grants given, such as "SELECT ON t"."""
        user = "user_" + secrets.token_hex(6)
        other = type(self)(self.place, self.name, user, password or secrets.token_hex(8), self.port)
        self.cleanup.enter_context(other.cleanup)
        self.execute(self.create_user.format(other.account, other.password))
        self.roles.append(other.account)
        self.execute(*(f"GRANT {grant} TO {other.account}" for grant in grants))
        return other


class PostgresqlDatabase(ServerDatabase):
    engine = "postgresql"
    quote_mark = '"'
    url_form = "postgresql://{login}@/{name}?host={place}"
    create_user = "CREATE USER {} PASSWORD '{}'"
    drop_database = "DROP DATABASE {} WITH (FORCE)"
    reading = ["pg_read_all_data"]

    @property
    def account(self):
        return self.user

    @property
    def bin(self):
        """The folder of this server's psql, pg_dump, pgbench and pg_config."""
        return postgresql_bin()

    @property
    def client(self):
        """The command line of a client that reads SQL from its input."""
        return [str(self.bin / "psql"), "-XqAt", "--set=ON_ERROR_STOP=1", self.url]

    def open(self):
        import psycopg

        return psycopg.connect(self.url, autocommit=True, prepare_threshold=None)

    def owner(self):
        """This database as a new user who is no superuser, but can create schemas and tables."""
        return self.role(f"ALL ON DATABASE {self.name}", "ALL ON SCHEMA public")

    def skip_without_icu(self):
        if not self.rows("SELECT 1 FROM pg_collation WHERE collname = 'en-x-icu'"):
            pytest.skip("this PostgreSQL was built without ICU")


class MysqlDatabase(ServerDatabase):
    quote_mark = "`"
    url_form = "mysql://{login}@localhost/{name}?socket={place}"
    create_user = "CREATE USER {} IDENTIFIED BY '{}'"
    drop_database = "DROP DATABASE {}"

    @property
    def account(self):
        return f"{self.user}@localhost"

    @property
    def reading(self):
        """The grants of a user who can read everything, and write nothing."""
        return [f"SELECT ON {self.name}.*"]

    @property
    def engine(self):
        return "mariadb" if "MariaDB" in self.connection.get_server_info() else "mysql"

    @property
    def client(self):
        """The command line of a client that reads SQL from its input."""
        return [str(mysql_program().parents[1] / "bin" / self.engine), "--no-defaults", "--batch",
                f"--socket={self.place}", f"--user={self.user}", f"--password={self.password}",
                self.name]

    def open(self):
        import pymysql

        return pymysql.connect(unix_socket=self.place, user=self.user, password=self.password,
                               database=self.name or None, autocommit=True, charset="utf8mb4",
                               binary_prefix=True)

    def owner(self):
        """This database as a new user with every privilege on it, and none on the server."""
        return self.role(f"ALL ON {self.name}.*")


def shared_server(variable, process_type):
    if variable in os.environ:
        yield os.environ[variable]
        return
    with closing(process_type()) as process:
        process.install()
        process.start()
        yield process.url


@pytest.fixture(scope="session")
def postgresql_server():
    yield from shared_server("IDMILL_TEST_POSTGRESQL_URL", PostgresqlProcess)


@pytest.fixture(scope="session")
def mysql_server():
    yield from shared_server("IDMILL_TEST_MYSQL_URL", MysqlProcess)


@pytest.fixture
def postgresql(postgresql_server):
    database = PostgresqlDatabase.fresh(postgresql_server)
    yield database
    database.drop()


@pytest.fixture
def mysql(mysql_server):
    """MariaDB, or MySQL when the suite is run against it."""
    database = MysqlDatabase.fresh(mysql_server)
    yield database
    database.drop()


@pytest.fixture
def sqlite(tmp_path):
    database = SqliteDatabase(tmp_path / "test.db")
    with database.cleanup:
        yield database


@pytest.fixture(params=["sqlite", "postgresql", "mysql"])
def database(request):
    """Runs the test on each engine."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def private_server():
    """`private_server("postgresql", wal_level="logical")` is a database on a server of its own.

    It has restart(crash=False, **settings), and a `process` with stop and start. A second argument
    is the folder of other PostgreSQL binaries, or another mysqld. It takes seconds to make.
    """
    kinds = {"postgresql": (PostgresqlProcess, PostgresqlDatabase),
             "mysql": (MysqlProcess, MysqlDatabase)}

    def make(engine, *binaries, **settings):
        process_type, database_type = kinds[engine]
        process = stack.enter_context(closing(process_type(settings, *binaries)))
        process.install()
        process.start()
        database = database_type.fresh(process.url)
        stack.enter_context(database.cleanup)

        def restart(crash=False, **changes):
            process.stop(crash)
            process.start(changes)
            database.reconnect()

        database.process, database.restart = process, restart
        return database

    with ExitStack() as stack:
        yield make
