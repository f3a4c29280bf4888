"""No message shows a password, wherever a slip put it."""

import json

import pytest

from db.blocks import DRIVER

SECRET = "Hunter2"


def assert_hidden(result):
    assert result.returncode != 0 and result.stderr, result.args
    assert "hunt" not in (result.stdout + result.stderr).lower(), result.args


def test_a_faulty_url(idmill, server):
    def with_password(text):
        return server.url.replace(server.password, text)

    mode = "sslmode=require" if server.engine == "postgresql" else "ssl-mode=required"
    for url in [
        with_password(SECRET), with_password(f"{SECRET}@{SECRET}"), with_password(f"{SECRET}%"),
        with_password(f"{SECRET}/{SECRET}"), with_password(f"12?{SECRET}"),
        "x" + with_password(SECRET), "sqlite:" + with_password(SECRET),
        f"{server.url}&password={SECRET}", f"{server.url}&password=x&{SECRET}=y",
        *(f"{server.url}&{parameter}{mark}password={SECRET}" for mark in ["?", ";", " ", "%26"]
          for parameter in [mode, "dbname=shop", "user=me"]),
    ]:
        for command in [["audit"], ["audit", "--json"], ["lab", "--json"],
                        ["migrate", "status", "--json", "--table", "t"]]:
            result = idmill.run("db", *command, url)
            assert_hidden(result)
            assert server.password not in result.stdout + result.stderr
        message = DRIVER("counter", url, "ids", 10)
        assert message.startswith("error") and "hunt" not in message.lower(), url


@pytest.mark.parametrize("slip", [
    f"postgresql://me:{SECRET}@db.invalid/shop",
    f"mysql://me:{SECRET}.{SECRET}, {SECRET}@db.invalid/shop",
    f"jdbc:mysql://db.invalid/shop?user=me&password={SECRET}",
    f"host=db password='{SECRET} {SECRET}'",
    f"me:{SECRET}@tcp(db)/shop",
])
def test_a_url_in_the_wrong_place(idmill, postgresql, tmp_path, slip):
    url = postgresql.url
    for arguments in [
        [slip], ["scan", slip], ["new", slip], ["convert", slip, "--to", "ulid"],
        ["new", "-n", slip], ["db", slip, "audit"], ["db", "audit", url, slip],
        ["db", "audit", url, "--timeout", slip], ["db", "audit", url, f"--fail-on={slip}"],
        ["db", "migrate", slip, "plan", "--table", "t"],
        ["db", "migrate", "plan", url, "--table", slip], ["db", "lab", "--keys", slip],
        ["db", "lab", "--html", slip + "/"], ["db", "lab", f"--svg={slip}/"],
    ]:
        assert_hidden(idmill.run(*arguments, cwd=tmp_path))


@pytest.mark.parametrize("slip", [f"postgresql://me:{SECRET}@db/shop", f"password={SECRET}",
                                  f'mysql://me:{SECRET}"\\{SECRET}@db/shop'])
@pytest.mark.parametrize("place", [["--table"], ["--all", "--schema"],
                                   ["--table", "t", "--created-at"]])
def test_a_refusal_in_json(idmill, postgresql, slip, place):
    postgresql.execute("CREATE TABLE t (id int PRIMARY KEY)")
    result = idmill.run("db", "migrate", "plan", postgresql.url, "--json", *place, slip)
    assert_hidden(result)
    assert "***" in json.dumps(json.loads(result.stdout)["refusal"])


@pytest.mark.parametrize("slip", [[f"-p{SECRET}"], ["-p", SECRET], [f"--password={SECRET}"],
                                  ["--password", SECRET], ["-uroot", f"-p{SECRET}"]])
def test_another_client_s_options(idmill, sqlite, slip):
    for arguments in [["db", "audit", sqlite.url, *slip], ["db", "audit", *slip, sqlite.url],
                      ["db", *slip], ["scan", *slip], slip]:
        assert_hidden(idmill.run(*arguments))
