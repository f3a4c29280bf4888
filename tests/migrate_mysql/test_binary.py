"""--binary gives MariaDB the twins that MySQL has."""

import pytest

from support.mysql_migration import as_uuid, create


@pytest.fixture
def mariadb_only(db):
    if db.engine != "mariadb":
        pytest.skip("MySQL has no type UUID")


def twin_types(db):
    return set(db.column("""SELECT COLUMN_TYPE FROM information_schema.COLUMNS
                            WHERE TABLE_SCHEMA = DATABASE() AND COLUMN_NAME LIKE '%uid'"""))


def test_twins_and_maps_are_binary_though_only_expand_was_told(small, db):
    assert "--binary" not in small("plan", "--binary")
    small("expand", "--binary")
    create(db, """CREATE TABLE notes (id INT PRIMARY KEY, order_id INT,
                    FOREIGN KEY (order_id) REFERENCES orders (id));
                  INSERT INTO notes VALUES (1, 2)""")
    small.through("contract")
    db.execute("INSERT INTO orders (name) VALUES ('d')")
    assert twin_types(db) == {"binary(16)"}
    assert {as_uuid(id).version for id in db.column("SELECT uid FROM orders")} == {7}
    assert db.column("SELECT name FROM orders JOIN notes ON order_uid = uid") == ["b"]


def test_plan_offers_it_and_a_later_step_cannot_add_it(mariadb_only, small, db):
    assert "Give --binary" in " ".join(small.json("plan")["warnings"])
    small("expand")
    small.refuses("other-options", "backfill", "--binary", naming=["--binary was not given"])
    assert twin_types(db) == {"uuid"}


def test_it_cannot_adopt_a_uuid_column(mariadb_only, small, db):
    db.execute("ALTER TABLE orders ADD uid UUID")
    small.refuses("unsupported-schema", "expand", "--adopt", "--binary", naming=["cannot adopt"])
