"""Several tables, and links that no foreign key declares."""

import pymysql
import pytest

from support.migration import Migration
from support.mysql_migration import create, dump

LIBRARY = """
    CREATE TABLE authors (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9), best_id INT);
    CREATE TABLE books (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9), shelf INT NOT NULL,
      author_id INT UNSIGNED, UNIQUE KEY titled (author_id, name), UNIQUE KEY shelved (shelf, id),
      FOREIGN KEY (author_id) REFERENCES authors (ID));
    CREATE TABLE profiles (author_id INT UNSIGNED PRIMARY KEY, name VARCHAR(9),
      FOREIGN KEY (author_id) REFERENCES authors (id));
    CREATE TABLE photos (name VARCHAR(9) PRIMARY KEY, profile_id INT UNSIGNED NOT NULL,
      FOREIGN KEY (profile_id) REFERENCES profiles (author_id));
    CREATE TABLE readings (book_id INT NOT NULL, shelf INT NOT NULL,
      author_id INT UNSIGNED NOT NULL, PRIMARY KEY (author_id, book_id),
      FOREIGN KEY (author_id) REFERENCES authors (id),
      FOREIGN KEY (shelf, book_id) REFERENCES books (shelf, id));
    CREATE TABLE notes (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9),
      record_type VARCHAR(9) NOT NULL, record_id INT NOT NULL, KEY about (record_type, record_id));
    ALTER TABLE authors ADD FOREIGN KEY (best_id) REFERENCES books (id);
    INSERT INTO authors (name) VALUES ('a'), ('b'), ('c');
    INSERT INTO books (name, shelf, author_id)
    SELECT CONCAT(name, '!'), 5, id FROM authors ORDER BY id DESC;
    UPDATE authors a JOIN books b ON b.author_id = a.id SET best_id = b.id;
    INSERT INTO profiles SELECT id, name FROM authors;
    INSERT INTO photos SELECT name, id FROM authors;
    INSERT INTO readings SELECT id, shelf, author_id FROM books;
    INSERT INTO notes (name, record_type, record_id)
    SELECT name, 'Author', id FROM authors UNION ALL SELECT name, 'Book', id FROM books"""
LINKS = """
    SELECT a.name, b.name, p.name, f.name, na.name, nb.name FROM authors a
    JOIN books b ON b.id = a.best_id AND b.author_id = a.id
    JOIN profiles p ON p.author_id = a.id JOIN photos f ON f.profile_id = p.author_id
    JOIN readings r ON (r.author_id, r.book_id) = (a.id, b.id)
    JOIN notes na ON (na.record_type, na.record_id) = ('Author', a.id)
    JOIN notes nb ON (nb.record_type, nb.record_id) = ('Book', b.id) ORDER BY 1"""
BY_TYPE = ["--references=notes.record_id=authors:Author", "--references=notes.record_id=books:Book"]


@pytest.fixture
def db(copier):
    """On MySQL, `contract` must be able to copy a parent that has a unique index."""
    return copier


def test_all_tables_with_cycles_join_tables_and_polymorphic_links(idmill, db):
    create(db, LIBRARY)
    original, links = dump(db), db.rows(LINKS)
    assert len(links) == 3
    migration = Migration(idmill, db, "--all", "--keep-names", "--batch-size=2", table=None)
    plan = migration.json("plan")
    assert [one["table"].split(".")[1] for one in plan["passed_over"]] == ["photos", "readings"]
    assert "record_id is polymorphic" in plan["likely_links"][0]
    migration.through("switch")
    migration.refuses("unfollowed-links", "contract", "--yes", naming=["record_id"])
    migration("rollback")
    assert dump(db) == original
    migration("run", *BY_TYPE)
    db.execute("UPDATE notes SET record_type = 'Book' WHERE record_type = 'Author' AND name = 'b'",
               "UPDATE notes SET record_type = 'Author' WHERE name = 'b'")
    migration("run", "--yes")
    assert db.rows(LINKS) == links
    assert len(db.value("SELECT HEX(profile_id) FROM photos")) == 32


def test_the_integer_stays_for_the_types_that_are_not_followed(idmill, db):
    create(db, LIBRARY)
    migration = Migration(idmill, db, table="authors")
    migration.refuses("bad-option", "plan", "--references=notes.record_id",
                      naming=["notes.record_id"])
    migration("run", BY_TYPE[0], "--yes")
    db.execute("""INSERT INTO notes (name, record_type, record_uid)
                  SELECT name, 'Author', uid FROM authors""")
    assert db.rows("""
        SELECT COUNT(*), SUM(n.name = IFNULL(a.name, b.name)) FROM notes n
        LEFT JOIN authors a ON a.uid = record_uid
        LEFT JOIN books b ON b.id = record_id AND record_type = 'Book'""") == [(9, 9)]


def test_a_partly_followed_link_stays_unique_and_another_type_gets_its_own_twin(idmill, db):
    create(db, LIBRARY + ";\nALTER TABLE notes ADD UNIQUE KEY once (record_type, record_id)")
    Migration(idmill, db, "--keep-names", BY_TYPE[0], table="authors")("run", "--yes")
    add = "INSERT INTO notes (record_type, {}) SELECT '{}', id FROM {} WHERE name LIKE '{}%%'"
    db.execute("INSERT INTO authors (name) VALUES ('d')",
               "INSERT INTO books (name, shelf) VALUES ('d', 1), ('d', 2)")
    for values in [("record_uid", "Author", "authors"), ("record_id", "Book", "books")]:
        db.rows(add.format(*values, "d"), [])
        for name in "ad":
            with pytest.raises(pymysql.Error, match="Duplicate"):
                db.rows(add.format(*values, name), [])
    books = Migration(idmill, db, "--keep-names", BY_TYPE[1], table="books")
    books.refuses("unsupported-schema", "plan", naming=["notes.record_id", "--column"])
    books("run", "--yes", "--column=book")
    assert db.value("SELECT COUNT(*) FROM notes JOIN books b ON b.id = record_book") == 5
    assert "idmill" not in dump(db)[0]["notes"]


def test_a_polymorphic_primary_key_needs_every_type_followed(small, db):
    create(db, """
        CREATE TABLE roles (model_type VARCHAR(9), model_id INT,
          PRIMARY KEY (model_id, model_type));
        INSERT INTO roles VALUES ('Order', 1), ('Order', 2)""")
    small.options = ["--references=roles.model_id=orders:Order"]
    small.through("switch")
    db.execute("INSERT INTO roles VALUES ('Team', 1), ('Team', 2)")
    small.refuses("unsupported-schema", "run", "--yes", naming=["roles.model_id"])
    small("rollback")
    small.refuses("unsupported-schema", "plan", naming=["roles.model_id"])


@pytest.mark.parametrize("choice", ["--references", "--unrelated"])
def test_a_likely_link_is_followed_or_dismissed(small, db, choice):
    create(db, """
        CREATE TABLE notes (id INT PRIMARY KEY, order_id BIGINT NOT NULL DEFAULT 0);
        INSERT INTO notes VALUES (1, 1), (2, 2), (3, 3), (4, 0)""")
    assert "--references" in small.json("plan")["likely_links"][0]
    small.refuses("unfollowed-links", "run", "--yes", naming=["notes.order_id"])
    small("run", "--yes", choice, "`notes`.ORDER_ID")
    db.execute("INSERT INTO notes (id) VALUES (5)")
    if choice == "--references":
        assert db.column("""SELECT name FROM notes LEFT JOIN orders ON uid = order_uid
                            ORDER BY notes.id""") == ["a", "b", "c", None, None]
    else:
        assert db.column("SELECT order_id FROM notes ORDER BY id") == [1, 2, 3, 0, 0]


def test_children_may_come_and_go_but_not_be_renamed(small, db):
    small.through("switch")
    create(db, """
        CREATE TABLE notes (id INT PRIMARY KEY, order_id INT,
          FOREIGN KEY (order_id) REFERENCES orders (id));
        INSERT INTO notes VALUES (1, 2)""")
    small.refuses("verification-failed", "verify", naming=["notes.order_id"])
    db.execute("RENAME TABLE items TO parts")
    small.refuses("schema-changed", "verify", naming=["parts"])
    db.execute("DROP TABLE parts", "INSERT INTO orders (name) VALUES ('d')")
    small("run", "--yes")
    assert db.column("SELECT name FROM notes JOIN orders ON uid = order_uid") == ["b"]
