"""The scripts themselves run on real servers in tests/sql."""

import pytest

from support.program import ROOT


@pytest.mark.parametrize("engine, name", [
    ("postgresql", "postgresql"), ("PostgreSQL", "postgresql"), ("mysql", "mysql"),
    ("mariadb", "mysql"),
])
def test_it_prints_the_engine_s_scripts_whole(idmill, engine, name):
    folder = ROOT / "extensions" / "sql"
    assert idmill("sql", engine) == (folder / f"{name}.sql").read_text()
    assert idmill("sql", engine, "--uninstall") == (folder / f"{name}_uninstall.sql").read_text()


def test_another_engine_is_told_which_have_scripts(idmill):
    assert "postgresql, mysql, mariadb" in idmill.fails(2, "sql", "sqlite")


def test_the_engine_is_required(idmill):
    assert "ENGINE" in idmill.fails(2, "sql")
