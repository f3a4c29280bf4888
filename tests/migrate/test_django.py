"""A Django application, in django_site, serves requests all through a migration."""

import json
import subprocess
from pathlib import Path

import pytest

from support.deployments import Site
from support.migration import Migration, dump
from support.program import BUILD, ROOT

pytestmark = pytest.mark.skipif(not (BUILD / "python" / "idmill").is_dir(),
                                reason="this build has no Python package")

MODELS = ["customer", "order", "line", "product", "tag", "note", "member"]
NOTES = ["--references=store_note.object_id=store_order:{order}",
         "--references=store_note.object_id=store_customer:{customer}"]


class DjangoSite(Site):
    def deploy(self, name, keys, *arguments):
        db = self.db
        database = {"NAME": db.name, "USER": db.user, "PASSWORD": db.password, "HOST": db.place,
                    "PORT": db.port or ""}
        traffic = Path(__file__).parent / "django_site" / "traffic.py"
        self.start(name, [ROOT / "scripts" / "python", traffic, name, *arguments], KEYS=keys,
                   DATABASE=json.dumps(database), DJANGO_SETTINGS_MODULE="settings",
                   PYTHONPATH=str(BUILD / "python"))

    def assert_holds_every_order(self, key_type):
        ledger = self.ledger()
        assert sorted(self.db.rows("""
            SELECT reference, email, array_agg(sku::text ORDER BY sku) FROM store_order o
            JOIN store_customer c ON c.id = customer_id JOIN store_line ON order_id = o.id
            JOIN store_product p ON p.id = product_id
            JOIN store_note ON object_id = o.id AND text = reference
            GROUP BY 1, 2""")) == ledger
        assert self.db.column("""
            SELECT DISTINCT data_type::text FROM information_schema.columns
            WHERE table_name ~ '^store_' AND table_name !~ '_map$' AND column_name ~ '(^|_)id$'
              AND column_name <> 'content_type_id'
              AND (table_name, column_name) <> ('store_product_tags', 'id')""") == [key_type]
        assert self.db.value("SELECT to_regnamespace('idmill_next')") is None


@pytest.fixture
def site(db, tmp_path):
    # Its first run installs Django, which may outlast any wait for a request.
    subprocess.run([ROOT / "scripts" / "python", "-c", ""], check=True)
    site = DjangoSite(db, tmp_path)
    site.deploy("old", "integer", "--install")
    return site


def migration_of(idmill, db, *options):
    types = dict(db.rows("SELECT model, id FROM django_content_type"))
    return Migration(idmill, db, *(f"--table=store_{model}" for model in MODELS),
                     *(option.format(**types) for option in NOTES), *options, table=None)


def test_an_integer_build_and_a_uuid_build_serve_side_by_side(idmill, db, site):
    migration = migration_of(idmill, db, "--keep-names", "--created-at=created_at")
    site.take(migration, "expand", "backfill", "verify")
    # At its end it serves a member who has not been seen since before the migration.
    site.deploy("new", "uuid", "--wake")
    site.take(migration, "switch")
    site.retire("old")
    site.take(migration, "contract", "cleanup")
    site.assert_holds_every_order("uuid")
    assert db.column("""
        SELECT name FROM store_member LEFT JOIN django_session ON session_key = cookie
        WHERE session_key IS NULL""") == []


@pytest.mark.slow
def test_rollback_keeps_what_the_uuid_build_wrote(idmill, db, site):
    original = dump(db)
    migration = migration_of(idmill, db, "--keep-names")
    site.take(migration, "run")
    site.deploy("new", "uuid")
    site.take(migration, "switch")
    site.retire("new")
    site.take(migration, "rollback")
    site.assert_holds_every_order("integer")
    assert dump(db) == original


@pytest.mark.slow
def test_one_build_serves_while_its_keys_are_widened(idmill, db, site):
    site.take(migration_of(idmill, db, "--kind=bigint"), "run", "switch", "contract", "cleanup")
    site.assert_holds_every_order("bigint")
