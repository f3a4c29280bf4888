"""The steps for several tables, views, text keys and loose links, killed after every change."""

from types import SimpleNamespace

import pytest

from support.killer import Killer
from support.migration import Migration, dump

LIBRARY = """
    CREATE TABLE authors (id {key} PRIMARY KEY, name text, best_book_id {link});
    CREATE TABLE books (id {key} PRIMARY KEY, name text, author_id {link} REFERENCES authors,
      UNIQUE (author_id, name));
    CREATE TABLE notes (record_type text, record_id {link}, name text);
    ALTER TABLE authors ADD FOREIGN KEY (best_book_id) REFERENCES books;
    INSERT INTO authors (name) SELECT 'a' || n FROM generate_series(1, 9) n;
    INSERT INTO books (name, author_id) SELECT name || n, id FROM authors, generate_series(1, 2) n;
    UPDATE authors a SET best_book_id = b.id FROM books b WHERE b.name = a.name || 2;
    INSERT INTO notes SELECT 'Author', id, name FROM authors
      UNION ALL SELECT 'Book', id, name FROM books;
    CREATE VIEW credits AS SELECT b.id, b.name, author_id FROM books b;
    CREATE MATERIALIZED VIEW output AS SELECT author_id, count(*) FROM credits GROUP BY 1;
    CREATE UNIQUE INDEX ON output (author_id)"""
LINKS = """
    SELECT a.name, best.name, c.name, o.count, na.name, nb.name FROM authors a
    JOIN books best ON best.id = a.best_book_id JOIN credits c ON c.author_id = a.id
    JOIN output o ON o.author_id = a.id
    JOIN notes na ON (na.record_type, na.record_id) = ('Author', a.id)
    JOIN notes nb ON (nb.record_type, nb.record_id) = ('Book', c.id) ORDER BY c.name"""
KINDS = {
    "v7": {"key": "serial", "link": "integer"},
    "bigint": {"key": "integer GENERATED ALWAYS AS IDENTITY", "link": "integer"},
    "bigint in place": {"key": "serial", "link": "integer"},
    "uuid": {"key": "text DEFAULT gen_random_uuid()", "link": "text"}}


@pytest.fixture(params=KINDS)
def library(request, idmill, db):
    def create():
        db.execute(*(f"DROP TABLE {table} CASCADE" for table in db.column(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")))
        db.execute(LIBRARY.format(**KINDS[request.param]))

    create()
    migration = Migration(idmill, db, "--table=books", f"--kind={request.param.split()[0]}",
                          "--keep-names",
                          "--references=notes.record_id=authors:Author",
                          "--references=notes.record_id=books:Book", table="authors",
                          twins=request.param == "bigint")
    links = db.rows(LINKS)
    assert len(links) == 18

    def assert_works():
        assert db.rows(LINKS) == links
        db.execute("INSERT INTO authors DEFAULT VALUES", "INSERT INTO books DEFAULT VALUES")

    return SimpleNamespace(create=create, whole=migration, killed=Killer(migration).run,
                           assert_works=assert_works)


@pytest.mark.slow
def test_a_killed_run_ends_as_a_whole_one_does(library, db):
    library.whole("run", "--yes")
    library.whole("cleanup")
    expected = dump(db)
    library.create()
    assert dump(db) != expected
    library.killed("run")
    library.whole("cleanup")
    assert dump(db) == expected
    library.assert_works()


@pytest.mark.slow
def test_a_killed_rollback_restores_the_schema(library, db):
    original = dump(db)
    library.whole.through("switch")
    library.killed("rollback")
    assert dump(db) == original
    library.assert_works()
