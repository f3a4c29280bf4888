"""Each recipe of `idmill advise` fills the advised column through the language's real driver."""

import json
import shutil
import sys
import time
import uuid
from pathlib import Path

import nanoid
import pytest
from ulid import ULID

from support.program import BUILD, ROOT, Program

HERE = Path(__file__).parent
FLAGS = {"v7": "--distributed", "v4": "--hide-time", "ulid": "--ulid-in-use", "nanoid": "--short"}
npm = Program("npm")


@pytest.fixture(scope="module")
def node_app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    for name in ("package.json", "insert.mjs"):
        shutil.copy(HERE / name, folder)
    tarball = npm("pack", "--silent", "--pack-destination", folder, cwd=ROOT / "bindings/node",
                  timeout=800).strip()
    npm("install", "--no-audit", "--prefer-offline", "--ignore-scripts", f"./{tarball}",
        cwd=folder, timeout=600)
    return folder


def tables_for(idmill, database, language):
    """Makes the advised table for each recipe. Yields its name, the kind of id, and the code."""
    for kind, flag in FLAGS.items():
        advice = json.loads(idmill("advise", "--json", "--engine", database.engine, flag))
        recipes = [r for r in advice["columns"][0]["recipes"] if r["language"] == language]
        assert [recipe["code"].count("idmill.") > 0 for recipe in recipes] == [True, False]
        for number, recipe in enumerate(recipes):
            database.execute(advice["definition"].replace("items", f"{kind}_{number}"))
            yield f"{kind}_{number}", kind, recipe["code"]


def assert_holds_a_new_id(idmill, database, table, kind):
    (stored,) = database.column(f"SELECT id FROM {table}")
    text = stored.hex() if isinstance(stored, bytes) else str(stored)
    if kind != "ulid":
        assert json.loads(idmill("inspect", "--json", "--", text))["kind"] == kind, table
    if kind in ("v7", "ulid"):
        assert uuid.UUID(text).int >> 80 == pytest.approx(time.time() * 1000, abs=3_600_000), table


def test_python(idmill, database, monkeypatch):
    monkeypatch.syspath_prepend(BUILD / "python")
    scope = {"idmill": __import__("idmill"), "uuid": uuid, "nanoid": nanoid, "ULID": ULID}
    for table, kind, code in tables_for(idmill, database, "Python"):
        if sys.version_info >= (3, 14) or not code.startswith("uuid.uuid7"):
            database.insert(table, [(eval(code, scope),)])
            assert_holds_a_new_id(idmill, database, table, kind)


def test_javascript(idmill, database, node_app):
    tables = list(tables_for(idmill, database, "JavaScript"))
    login = {key: getattr(database, key, None)
             for key in ("path", "place", "name", "user", "password", "port")}
    Program("node")("insert.mjs", cwd=node_app, input=json.dumps(
        {"engine": database.engine, "login": login,
         "inserts": [[table, code] for table, _, code in tables]}, default=str))
    for table, kind, _ in tables:
        assert_holds_a_new_id(idmill, database, table, kind)
