import json

import pytest


@pytest.fixture
def lab(idmill):
    """Runs the lab, and returns its JSON report with the results by key."""

    def run(*args, **options):
        report = json.loads(idmill("db", "lab", "--json", *args, **options))
        report["results"] = {result["key"]: result for result in report["results"]}
        report["unavailable"] = {gap["figure"]: gap["remedy"] for gap in report["unavailable"]}
        return report

    return run


@pytest.fixture
def tables():
    """Lists the tables of a server's database, other sessions' temporary ones included."""

    def names(database):
        if database.engine == "postgresql":
            return database.column(
                "SELECT relname FROM pg_class WHERE relkind = 'r' AND oid >= 16384")
        return database.column("SHOW TABLES")

    return names
