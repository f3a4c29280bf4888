from contextlib import closing, contextmanager

import pytest

from sql.implementations import Library, Mysql, Postgresql, Sqlite, install
from support.program import BUILD
from support.server_process import PostgresqlProcess
from support.servers import MysqlDatabase, PostgresqlDatabase, SqliteDatabase
from support.staged_postgresql import staged_postgresql


@contextmanager
def fresh(database_type, server):
    database = database_type.fresh(server)
    yield database
    database.drop()


@pytest.fixture(scope="session")
def staging():
    with staged_postgresql(BUILD) as staged:
        yield staged


@pytest.fixture(scope="session")
def staged_server(staging):
    with closing(PostgresqlProcess(*staging)) as process:
        process.install()
        process.start()
        yield process.url


@pytest.fixture
def staged(staged_server):
    """An empty database on a server that can CREATE EXTENSION idmill."""
    with fresh(PostgresqlDatabase, staged_server) as database:
        yield database


# These five are shared by all tests, which leave nothing in them but temporary tables.

@pytest.fixture(scope="session")
def library(idmill, tmp_path_factory):
    return Library(idmill, tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="session")
def postgresql_plain(postgresql_server, idmill):
    with fresh(PostgresqlDatabase, postgresql_server) as database:
        install(database, idmill)
        yield Postgresql(database)


@pytest.fixture(scope="session")
def postgresql_extension(staged_server):
    with fresh(PostgresqlDatabase, staged_server) as database:
        database.execute("CREATE EXTENSION idmill")
        yield Postgresql(database, "masking", "extension")


@pytest.fixture(scope="session")
def mysql_plain(mysql_server, idmill):
    with fresh(MysqlDatabase, mysql_server) as database:
        install(database, idmill)
        yield Mysql(database)


@pytest.fixture(scope="session")
def sqlite_extension(tmp_path_factory):
    database = SqliteDatabase(tmp_path_factory.mktemp("sqlite") / "shared.db")
    with database.cleanup:
        yield Sqlite(database)


@pytest.fixture(params=["postgresql_plain", "postgresql_extension", "mysql_plain",
                        "sqlite_extension"])
def functions(request):
    """Runs the test on each set of SQL functions."""
    return request.getfixturevalue(request.param)
