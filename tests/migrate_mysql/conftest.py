import pytest

from support.migration import Migration
from support.mysql_migration import SHOP, SMALL, create


@pytest.fixture
def db(mysql):
    """An empty database, as a user who has no privilege beyond it."""
    return mysql.owner()


@pytest.fixture
def small(idmill, db):
    """The migration of three orders, each with one item."""
    create(db, SMALL)
    return Migration(idmill, db)


@pytest.fixture
def shop(idmill, db):
    create(db, SHOP)
    return Migration(idmill, db, "--created-at=created_at", "--guard-triggers", "--batch-size=100")
