"""A Hibernate application, app/Shop.java, serves requests all through docs/runbooks.md."""

import functools

import pytest

from java.toolchain import QUICK_START, javac, libraries, new_project
from support.deployments import Site
from support.migration import Migration

pytestmark = pytest.mark.slow
ON_POSTGRESQL = pytest.mark.parametrize("jdbc", ["postgresql"], indirect=True)

IDENTITY = "@Id @GeneratedValue(strategy = GenerationType.IDENTITY)"
KEYS = {"integer": f"{IDENTITY} Integer id;",
        "bigint": f"{IDENTITY} Long id;",
        "uuid": "@Id @idmill.hibernate.GeneratedUuid7 UUID id;",
        # Without idmill's jar, which would read MariaDB's UUID too.
        "binary": '@Id @Column(name = "uid") @UuidGenerator(style = Style.VERSION_7) UUID id;'}
UNPREPARED = "&prepareThreshold=0"


@pytest.fixture(scope="module")
def class_path(tmp_path_factory):
    """Compiles the build that has one of KEYS."""
    @functools.cache
    def compiled(key):
        folder = tmp_path_factory.mktemp(key)
        jars = new_project(folder, "Shop.java")
        path = f"{jars}:{libraries(7)}" if key == "uuid" else libraries(7)
        (folder / "Keyed.java").write_text(
            "package app; import jakarta.persistence.*; import java.util.UUID;\n"
            "import org.hibernate.annotations.UuidGenerator;\n"
            "import org.hibernate.annotations.UuidGenerator.Style;\n"
            f"@MappedSuperclass abstract class Keyed {{ {KEYS[key]} }}")
        javac(folder, "-cp", path, "Keyed.java", "Shop.java")
        return f"{folder / 'classes'}:{path}"

    return compiled


class HibernateSite(Site):
    def __init__(self, db, folder, class_path):
        super().__init__(db, folder)
        self.class_path = class_path

    def deploy(self, name, key, settings="", schema="validate"):
        self.start(name, ["java", *QUICK_START, "-cp", self.class_path(key), "app.Shop", name,
                          self.db.jdbc_url + settings, schema])

    def assert_holds_every_order(self, key_type, key="id"):
        ledger = [(*order, sku) for *order, skus in self.ledger() for sku in skus]
        for products in ["SELECT purchase_{0}, product_sku AS sku FROM items",
                         "SELECT purchase_{0}, name AS sku FROM purchase_tags"
                         " JOIN tags ON {0} = tags_{0}"]:
            assert sorted(self.db.rows(f"""
                SELECT reference, email, sku FROM purchases p
                JOIN customers c ON c.{key} = customer_{key}
                LEFT JOIN ({products.format(key)}) bought ON purchase_{key} = p.{key}
                WHERE email <> 'archive'""")) == ledger
        schema = "current_schema()" if self.db.engine == "postgresql" else "database()"
        assert self.db.column(f"""
            SELECT data_type FROM information_schema.columns
            WHERE table_schema = {schema} AND table_name NOT LIKE '%map'
              AND column_name LIKE '%id'""") == [key_type] * 9


@pytest.fixture
def site(jdbc, tmp_path, class_path):
    return HibernateSite(jdbc, tmp_path, class_path)


@ON_POSTGRESQL
def test_keys_are_widened_in_small_tables_and_a_large_one(idmill, jdbc, site):
    site.deploy("old", "integer", UNPREPARED, "create-only")
    jdbc.execute("""
        WITH c AS (INSERT INTO customers (email) VALUES ('archive') RETURNING id),
          p AS (INSERT INTO purchases (customer_id) SELECT id FROM c RETURNING id)
        INSERT INTO items (purchase_id, product_sku)
        SELECT id, 'pen' FROM p, generate_series(1, 90000)""")
    # By now pgjdbc would have prepared every statement.
    site.serve(5)
    migration = Migration(idmill, jdbc, "--all", "--kind=bigint", table=None)
    site.take(migration, "run")
    assert jdbc.column("SELECT table_name::text FROM information_schema.columns"
                       " WHERE column_name = 'idmill_id'") == ["items"]
    site.take(migration, "switch")
    site.deploy("new", "bigint", UNPREPARED)
    site.take(migration, "contract", "cleanup")
    site.retire("old")
    for table in "customers", "purchases", "items":
        jdbc.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), 3000000000)")
    site.serve()
    site.assert_holds_every_order("bigint")
    assert jdbc.value("SELECT max(purchase_id) FROM items") > 2**31


@ON_POSTGRESQL
def test_an_integer_build_and_a_uuid_build_serve_side_by_side(idmill, jdbc, site):
    site.deploy("old", "integer", UNPREPARED, "create-only")
    site.serve(5)
    migration = Migration(idmill, jdbc, "--all", "--keep-names", table=None)
    site.take(migration, "run")
    site.deploy("new", "uuid", f"{UNPREPARED}&currentSchema=idmill_next,public")
    site.take(migration, "switch")
    site.retire("old")
    site.take(migration, "contract", "cleanup")
    site.assert_holds_every_order("uuid")
    assert jdbc.value("SELECT to_regnamespace('idmill_next')") is None


@pytest.mark.parametrize("jdbc", ["mariadb/mysql"], indirect=True)
def test_connector_j_reads_binary_twins_on_mariadb(idmill, jdbc, site):
    site.deploy("old", "integer", schema="create-only")
    migration = Migration(idmill, jdbc, "--all", "--binary", table=None)
    site.take(migration, "run")
    site.deploy("new", "binary")
    site.take(migration, "switch")
    site.retire("old")
    site.take(migration, "contract", "cleanup")
    site.assert_holds_every_order("binary", key="uid")
