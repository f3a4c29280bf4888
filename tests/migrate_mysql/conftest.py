import pytest

from support.migration import Migration
from support.mysql_migration import SHOP, SMALL, create, moves_columns_instantly
from support.server_process import free_port


@pytest.fixture
def db(mysql):
    """An empty database, as a user who has no privilege beyond it."""
    return mysql.owner()


@pytest.fixture
def copier(mysql):
    """The same, as a user who may also copy tables."""
    return mysql.role(f"ALL ON {mysql.name}.*", "PROCESS ON *.*")


@pytest.fixture
def rebuilder(mysql, db):
    """Lets `db` contract a child with a unique index, which an old MySQL may have to copy."""
    if not moves_columns_instantly(mysql):
        mysql.execute(f"GRANT PROCESS ON *.* TO {db.account}")


@pytest.fixture
def small(idmill, db):
    """The migration of three orders, each with one item."""
    create(db, SMALL)
    return Migration(idmill, db)


@pytest.fixture
def shop(idmill, db):
    create(db, SHOP)
    return Migration(idmill, db, "--created-at=created_at", "--guard-triggers", "--batch-size=100")


@pytest.fixture
def pair(private_server):
    """A source, and its replica. Both have the source's database."""
    def make(log_format):
        port = free_port()
        source = private_server("mysql", port=port, server_id=1, log_bin="log", sync_binlog=0,
                                binlog_format=log_format)
        # Until the source listens, its port could be drawn again.
        replica = private_server("mysql", port=free_port(), server_id=2, report_host="127.0.0.1")
        source.execute("CREATE USER copier@'%' IDENTIFIED BY 'secret'",
                       "GRANT ALL ON *.* TO copier@'%'")
        origin = f"HOST='127.0.0.1', X_PORT={port}, X_USER='copier', X_PASSWORD='secret'"
        if source.engine == "mariadb":
            replica.execute("CHANGE MASTER TO MASTER_" + origin.replace("X_", "MASTER_"))
        else:
            replica.execute("CHANGE REPLICATION SOURCE TO GET_SOURCE_PUBLIC_KEY = 1, SOURCE_"
                            + origin.replace("X_", "SOURCE_"))
        replica.execute("START REPLICA")
        source.network_url = f"mysql://copier:secret@127.0.0.1:{port}/{source.name}"
        return source, replica

    return make
