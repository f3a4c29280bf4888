"""Runs the Python examples of the README and the docs. A page's blocks share their variables."""

import doctest
import os
import re

from support.program import BUILD, ROOT, Program
from support.readme import V7, first_id

# Makes the examples the models and URLs of a Django application, and gives each model its table.
AS_DJANGO_APPLICATION = """
import sys, types, django
from django.conf import settings
from django.db import connection
settings.configure(INSTALLED_APPS=["example"], ROOT_URLCONF="example", DATABASES={
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
example = sys.modules["example"] = types.ModuleType("example")
example.__path__ = ["."]
django.setup()
for block in sys.stdin.read().split("\\0"):
    exec(block, vars(example))
    with connection.schema_editor() as editor:
        for model in django.apps.apps.get_models():
            if model._meta.db_table not in connection.introspection.table_names():
                editor.create_model(model)
"""


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert found
    return found


def test_the_readme(python):
    assert re.match(V7, python("{}; print({})".format(*first_id("Python"))))


def test_the_readmes_migration(postgresql):
    (line,) = [block for block in blocks("README.md", "sh") if "db migrate" in block]
    shell = {"env": {"URL": postgresql.url, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}}
    postgresql.execute("CREATE TABLE orders (id serial PRIMARY KEY, total int)",
                       "INSERT INTO orders (total) VALUES (5)")
    Program("bash")("-c", line, **shell)
    id = postgresql.value("SELECT id FROM idmill_next.orders")
    assert (id.version, postgresql.value("SELECT id FROM orders")) == (7, 1)
    Program("bash")("-c", f"{line.strip()} --yes --reorder-columns", **shell)
    assert postgresql.rows("SELECT id, total FROM orders") == [(id, 5)]


def test_the_manual_shows_what_python_prints():
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks("docs/python.md", "pycon")), {}, "python.md", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


def test_the_frameworks(python, tmp_path):
    python(AS_DJANGO_APPLICATION, input="\0".join(blocks("docs/python-frameworks.md", "python")),
           cwd=tmp_path)
