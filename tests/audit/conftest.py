import json
import subprocess

import pytest

from support.program import BUILD, Program


class Audit:
    def __init__(self, idmill):
        self.idmill = idmill

    def report(self, database, *options):
        return json.loads(
            self.idmill("db", "audit", database.url, "--json", "--fail-on", "never", *options))

    def __call__(self, database, notes=False):
        """The findings of an audit that could read everything, under (rule, table, column).

        The notes that the catalog alone gives are left out, unless `notes`.
        """
        report = self.report(database)
        assert report["unread"] == []
        return {(f["rule"], f["table"], f["column"]): f for f in report["findings"]
                if notes or f["severity"] != "note" or f["rule"] == "random-primary-key"}

    def mend(self, database, findings, notes=False):
        """Runs each fix in the engine's own client, and returns what is found afterwards."""
        for finding in findings.values():
            result = self.run_sql(database, finding["fix"])
            assert result.returncode == 0, (finding["fix"], result.stderr)
        return self(database, notes)

    @staticmethod
    def run_sql(database, sql):
        return subprocess.run(database.client, input=sql, capture_output=True,
                              encoding="utf-8", errors="replace")

    def install_functions(self, database):
        if database.engine == "sqlite":
            database.client += ["-cmd", f".load '{BUILD}/extensions/sqlite/idmill'"]
        else:
            assert self.run_sql(database, self.idmill("sql", database.engine)).returncode == 0


@pytest.fixture
def audit(idmill):
    return Audit(idmill)


@pytest.fixture
def read():
    """`read("model", database, *names)` is what schema_driver prints."""
    driver = Program(BUILD / "bin" / "schema_driver")
    return lambda what, database, *names: json.loads(driver(what, database.url, *names))
