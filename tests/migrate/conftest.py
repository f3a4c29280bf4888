import pytest

from support.migration import SHOP_SCHEMA, SMALL_SCHEMA, Migration


@pytest.fixture
def db(postgresql):
    """An empty database, as a plain owner of tables."""
    return postgresql.owner()


@pytest.fixture(params=[True, False], ids=["twins", "rewrite"])
def twins(request):
    """Each of the two ways in which a table is widened."""
    return request.param


@pytest.fixture
def small(idmill, db):
    """The migration of twenty orders, each with one item."""
    db.execute(SMALL_SCHEMA)
    return Migration(idmill, db)


@pytest.fixture
def shop(idmill, db):
    db.execute(SHOP_SCHEMA)
    return Migration(idmill, db, "--created-at", "created_at", "--guard-triggers")
