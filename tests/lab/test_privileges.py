"""Each grant that the lab prints is run as printed, and must then be enough."""

import pytest

SMALL = ["--keys", "v7,bigint+v4", "--rows", 500]


def run_as_printed(database, sql):
    database.execute(*filter(str.strip, sql.split(";")))


def needed_grant(idmill, *args):
    return idmill.fails(1, "db", "lab", *args, *SMALL).split("the lab needs: ")[1]


@pytest.mark.parametrize("setup", [
    [],
    ["CREATE EXTENSION pgstattuple"],
    ['CREATE SCHEMA "Odd ""one"', 'CREATE EXTENSION pgstattuple SCHEMA "Odd ""one"'],
], ids=["no extension", "no role", "no schema"])
def test_postgresql_leaf_fill(lab, postgresql, setup):
    postgresql.execute(*setup)
    user = postgresql.role()
    report = lab(user.url, *SMALL)
    assert report["results"]["v7"]["leaf_fill"] is None
    assert report["results"]["v7"]["index_bytes"] > 0

    run_as_printed(postgresql, report["unavailable"]["leaf_fill"])
    report = lab(user.url, *SMALL)
    assert "leaf_fill" not in report["unavailable"]
    assert 0 < report["results"]["v7"]["leaf_fill"] <= 1


def test_postgresql_checkpoints(lab, postgresql):
    options = [postgresql.owner().url, "--checkpoint-every", 5000, *SMALL]
    report = lab(*options)
    assert report["results"]["v7"]["wal_bytes"] is None
    assert "full_page_writes off" in report["notes"][0]

    run_as_printed(postgresql, report["unavailable"]["wal_bytes"])
    assert lab(*options)["results"]["v7"]["wal_bytes"] > 0


@pytest.mark.parametrize("options", [[], ["--logged"]], ids=["temporary", "logged"])
def test_postgresql_user_who_cannot_make_a_table(idmill, lab, postgresql, options):
    postgresql.execute(f"REVOKE TEMPORARY ON DATABASE {postgresql.name} FROM PUBLIC",
                       "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    user = postgresql.role()
    run_as_printed(postgresql, needed_grant(idmill, user.url, *options))
    assert lab(user.url, *options, *SMALL)["results"]["v7"]["table_bytes"] > 0


@pytest.mark.parametrize("missing", ["CREATE", "DROP", "INSERT", "SELECT"])
def test_mysql_user_who_cannot_run_it_leaves_no_table(idmill, lab, tables, mysql, missing):
    granted = ", ".join({"CREATE", "DROP", "INSERT", "SELECT"} - {missing})
    user = mysql.role(f"{granted} ON {mysql.name}.*")
    grant = needed_grant(idmill, user.url)
    assert tables(mysql) == []

    run_as_printed(mysql, grant)
    assert lab(user.url, *SMALL)["results"]["v7"]["table_bytes"] > 0


def test_mysql_leaf_fill_and_splits(idmill, lab, mysql):
    user = mysql.owner()
    report = lab(user.url, *SMALL)
    assert report["results"]["v7"]["leaf_fill"] is report["results"]["v7"]["page_splits"] is None
    text = idmill("db", "lab", user.url, *SMALL)
    assert "Leaf fill: unavailable." in text and report["unavailable"]["leaf_fill"] in text

    grant_process, turn_on, _ = report["unavailable"]["page_splits"].split(";")
    run_as_printed(mysql, report["unavailable"]["leaf_fill"] + grant_process)
    report = lab(user.url, *SMALL)
    assert 0 < report["results"]["v7"]["leaf_fill"] <= 1
    assert report["unavailable"] == {"page_splits": turn_on.strip() + ";"}

    mysql.execute(turn_on)
    try:
        assert lab(user.url, *SMALL)["results"]["v7"]["page_splits"] > 0
    finally:
        mysql.execute(turn_on.replace("enable", "disable"))


@pytest.mark.parametrize("engine", ["postgresql", "mysql"])
def test_no_password_is_printed(idmill, request, tmp_path, engine):
    user = request.getfixturevalue(engine).owner()
    page = tmp_path / "report.html"
    result = idmill.run("db", "lab", user.url, "--html", page, *SMALL)
    assert result.returncode == 0
    refusal = idmill.fails(1, "db", "lab", user.url.replace(user.password, user.password + "x"))
    assert user.password not in result.stdout + result.stderr + page.read_text() + refusal
