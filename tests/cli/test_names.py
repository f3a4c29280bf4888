"""The names that people type, and their typos."""

import json
import re
from uuid import UUID

import pytest

from support.program import BUILD

V4 = "9b2e4f6a-1c3d-4e5f-8a7b-0c1d2e3f4a5b"
needs_db = pytest.mark.skipif(not (BUILD / "bin/idmill-db").exists(), reason="built without db")


@pytest.mark.parametrize("name, version", [
    ("uuid7", 7), ("uuidv7", 7), ("UUID7", 7), ("UUIDv7", 7), ("uuid-v7", 7), ("uuid_7", 7),
    ("uuid4", 4), ("uuidv4", 4), ("uuid1", 1), ("uuid6", 6), ("uuid", 7), ("UUID", 7)])
def test_new_takes_the_names_of_uuids(idmill, name, version):
    assert UUID(idmill("new", name).strip()).version == version


@pytest.mark.parametrize("command, word, names", [
    ("advise --json --engine={}", "postgresql", ["postgres", "pg", "PostgreSQL", "pgsql", "psql"]),
    ("advise --json --engine={}", "sqlserver", ["mssql", "sql-server", "SQL_Server"]),
    ("advise --json --engine={}", "sqlite", ["sqlite3"]),
    ("advise --json --engine={}", "mariadb", ["maria"]),
    ("sql {}", "postgresql", ["postgres"]),
    ("range 2024-01-01 2024-02-01 --sql={}:uuid", "postgresql", ["pg"]),
    ("new {} --seed=1", "nanoid", ["nano-id", "NanoID", "nano"]),
    (f"convert {V4} --to={{}}", "int", ["integer"]),
    (f"convert {V4} --to={{}}", "base64url", ["base64-url"]),
    (f"validate {V4} --json --kind={{}}", "v4", ["uuid4"])])
def test_another_name_gives_the_same_answer(idmill, command, word, names):
    expected = idmill(*command.format(word).split())
    assert [name for name in names if idmill(*command.format(name).split()) != expected] == []


def test_uuid_is_the_default_version_only_where_ids_are_made(idmill):
    def stamped(*options):
        rows = idmill.lines("stamp", "--column=id", "--kind=uuid", *options, input="a,b\nx,1\n")
        return UUID(rows[1][:36]).version

    assert (stamped(), stamped("--name-from=a", "--namespace=dns")) == (7, 5)
    assert json.loads(idmill("validate", "--json", "--kind=uuid", V4))["valid"]
    for command in (["find"], ["inspect", V4], ["range", "2024-01-01", "2024-02-01"]):
        assert "'uuid' is not one of" in idmill.fails(2, *command, "--kind=uuid")
    assert "flavor" in idmill.fails(2, "new", "uuid", "--flavor=twitter", "--node=1")


@pytest.mark.parametrize("typed, meant", [
    ("nwe", "new"), ("inpsect", "inspect"), ("conv", "convert"), ("NEW", "new"),
    ("version", "--version"), ("uuid7", "`idmill new v7`"), ("migrate", "`idmill db migrate`"),
    ("help valdiate", "validate"),
    ("new --cuont 5", "--count"), ("new -count 5", "--count"), ("new nanoid --len=5", "--length"),
    ("inspect --jsno", "--json"), ("new --hlep", "--help"),
    ("new uudi7", "v7"), ("new nanod", "nanoid"), ("advise --engine postgress", "postgresql"),
    ("new uiid", "ulid or uuid"), ("new --to base85", "base58")])
def test_a_typo_is_refused_with_a_suggestion(idmill, typed, meant):
    assert f"; did you mean {meant}?\n" in idmill.fails(2, *typed.split())


@pytest.mark.parametrize("typed", [
    "frobnicate", "new v2", "new 7", "new uuid9", "new --frobnicate", "new " + "x" * 5000],
    ids=lambda typed: typed[:20])
def test_what_is_near_no_one_word_gets_no_suggestion(idmill, typed):
    assert "did you mean" not in idmill.fails(2, *typed.split())


def test_a_sign_is_no_hyphen(idmill):
    assert "'-1' is not one of" in idmill.fails(2, "convert", V4, "--to=uuid", "--to-version=-1")


def test_help_takes_a_command(idmill):
    assert idmill("help", "new") == idmill("--help", "new") == idmill("new", "--help")
    assert idmill("help", "help") == idmill("help") == idmill("--help")


@needs_db
def test_help_and_suggestions_reach_the_db_commands(idmill):
    overview = idmill("help", "db")
    assert overview == idmill("db", "--help")
    commands = re.findall(r"^  (\w+)  ", overview, re.M)
    assert "migrate" in commands
    for name in commands:
        assert idmill("help", "db", name) == idmill("db", "help", name) == idmill("db", name, "-h")
        assert f"`idmill db {name}`?" in idmill.fails(2, name)
    assert "`idmill db migrate plan`?" in idmill.fails(2, "db", "plan")
    assert "did you mean contract?" in idmill.fails(2, "db", "migrate", "contarct", "sqlite:x")


@needs_db
def test_the_lab_takes_the_same_names(idmill):
    report = json.loads(idmill("db", "lab", "--keys=uuid4,UUIDv7-text", "--rows=10", "--json"))
    assert [result["key"] for result in report["results"]] == ["v4", "v7-text"]
