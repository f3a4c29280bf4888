"""A step says when it breaks prepared statements, and `plan` says how to avoid that."""

import psycopg
import pytest

from support.migration import SMALL_SCHEMA, Migration

QUERY = "SELECT * FROM orders"


def breaks_a_statement(db, step):
    """Whether a statement that was prepared before the step fails after it."""
    with psycopg.connect(db.url, autocommit=True) as connection:
        connection.execute(QUERY, prepare=True)
        step()
        try:
            connection.execute(QUERY, prepare=True)
        except psycopg.errors.FeatureNotSupported:
            return True
    return False


@pytest.mark.parametrize("kind", ["v7", "bigint"])
@pytest.mark.parametrize("last", ["contract", "rollback"])
def test_just_the_steps_that_break_a_statement_say_so(idmill, db, kind, last):
    db.execute(SMALL_SCHEMA.replace("bigserial", "serial").replace("bigint", "int"))
    migration = Migration(idmill, db, f"--kind={kind}", "--yes")
    messages, broken = [], []

    def take(step):
        result = idmill.run(*migration.arguments(step))
        assert result.returncode == 0, result.stderr
        messages.append(result.stderr)

    for step in "expand", "expand", "backfill", "verify", "switch", last, "cleanup":
        broken.append(breaks_a_statement(db, lambda: take(step)))
    assert any(broken)
    assert [message.count("prepared statement") for message in messages] == broken


def test_the_setting_that_plan_gives_for_psycopg_works(small, db):
    advice = " ".join(small.json("plan")["involved"]["Prepared statements"])
    assert "prepare_threshold=None for psycopg" in advice
    with psycopg.connect(db.url, autocommit=True, prepare_threshold=None) as connection:
        for _ in range(10):
            connection.execute(QUERY)
        small("expand")
        assert len(connection.execute(QUERY).fetchall()) == 20
