"""A Prisma application, in prisma_shop, serves requests all through docs/runbooks.md."""

import functools
import re
import shutil
from pathlib import Path

import pytest

from support.deployments import Site
from support.migration import Migration
from support.program import Program

pytestmark = pytest.mark.slow

SHOP = Path(__file__).parent / "prisma_shop"
INTEGER_KEY = re.compile(r"Int +@id @default\(autoincrement\(\)\)")
INTEGER_LINK = re.compile(r"Int(\??)$", re.M)
# What replaces each of those two.
KEYS = {"integer": (r"\g<0>", r"\g<0>"),
        "bigint": ("BigInt @id @default(autoincrement())", r"BigInt\1"),
        "uuid": ("String @id @default(uuid(7)) @db.Uuid", r"String\1 @db.Uuid")}
# `generate` does not use the schema engine, but would download it if none were named.
OFFLINE = {"PRISMA_SCHEMA_ENGINE_BINARY": shutil.which("false"), "CHECKPOINT_DISABLE": "1"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Generates the client of the build that has one of KEYS."""
    project = tmp_path_factory.mktemp("prisma")
    shutil.copy(SHOP / "package.json", project)
    Program("npm")("install", "--no-audit", "--prefer-offline", "--ignore-scripts", cwd=project,
                   timeout=900)

    @functools.cache
    def generated(key):
        folder = project / key
        folder.mkdir()
        for_key, for_link = KEYS[key]
        schema = INTEGER_KEY.sub(for_key, (SHOP / "schema.prisma").read_text())
        (folder / "schema.prisma").write_text(INTEGER_LINK.sub(for_link, schema))
        Program(project / "node_modules/.bin/prisma")(
            "generate", "--schema", folder / "schema.prisma", cwd=project, env=OFFLINE, timeout=600)
        return shutil.copy(SHOP / "shop.js", folder)

    return generated


class PrismaSite(Site):
    def __init__(self, db, folder, program):
        super().__init__(db, folder)
        self.program = program

    def deploy(self, name, key, schema="public"):
        self.start(name, ["node", self.program(key), name, self.db.url, schema])

    def assert_holds_every_order(self, key_type):
        ledger = self.ledger()
        for products in ['SELECT sku FROM "Item" WHERE "orderId" = o.id',
                         'SELECT name FROM "_OrderToTag" JOIN "Tag" ON id = "B" WHERE "A" = o.id']:
            assert sorted(self.db.rows(f"""
                SELECT reference, email, ARRAY({products} ORDER BY 1)
                FROM "Order" o JOIN "Customer" c ON c.id = "customerId"
                """)) == ledger
        assert self.db.column("""
            SELECT data_type::text FROM information_schema.columns
            WHERE table_schema = 'public' AND table_name !~ '_map$'
              AND column_name ~ '([iI]d|^A|^B)$'""") == [key_type] * 9


@pytest.fixture
def site(postgresql, tmp_path, program):
    db = postgresql.owner()
    db.execute((SHOP / "migration.sql").read_text())
    site = PrismaSite(db, tmp_path, program)
    site.deploy("old", "integer")
    return site


def test_an_integer_build_and_a_uuid_build_serve_side_by_side(idmill, site):
    migration = Migration(idmill, site.db, "--all", "--keep-names", '--created-at="createdAt"',
                          "--time-zone=UTC", table=None)
    site.take(migration, "run")
    site.deploy("new", "uuid", schema="idmill_next")
    site.take(migration, "switch")
    site.retire("old")
    site.take(migration, "contract")
    site.deploy("last", "uuid")
    site.retire("new")
    site.take(migration, "cleanup")
    site.assert_holds_every_order("uuid")
    assert site.db.value("SELECT to_regnamespace('idmill_next')") is None


def test_keys_are_widened(idmill, site):
    migration = Migration(idmill, site.db, "--all", "--kind=bigint", table=None)
    site.take(migration, "run", "switch")
    site.deploy("new", "bigint")
    site.take(migration, "contract", "cleanup")
    site.retire("old")
    for table in "Customer", "Order", "Item":
        site.db.execute(f"""SELECT setval('"{table}_id_seq"', 3000000000)""")
    site.serve()
    site.assert_holds_every_order("bigint")
    assert site.db.value('SELECT max("orderId") FROM "Item"') > 2**31
