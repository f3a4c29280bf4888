import os
import signal
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from support.program import BUILD, ROOT, Program
from support.servers import wait_until


@pytest.fixture(autouse=True)
def no_default_server(monkeypatch, tmp_path):
    """A URL that loses its socket must not reach a server of this machine's."""
    monkeypatch.setenv("PGHOST", str(tmp_path))
    monkeypatch.setenv("MYSQL_UNIX_PORT", str(tmp_path / "none"))


@pytest.fixture(params=["postgresql", "mysql"])
def server(request):
    return request.getfixturevalue(request.param)


def test_the_connection_class(database):
    result = Program(BUILD / "bin" / "db_tests").run(env={"IDMILL_TEST_URL": database.url})
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_password_of_odd_characters_logs_in(idmill, server):
    reader = server.role(*server.reading, password="p@/:?&%é #")
    assert "no findings" in idmill("db", "audit", reader.url)


def test_the_environment_completes_a_postgresql_url(idmill, postgresql):
    env = {"PGHOST": postgresql.place, "PGUSER": postgresql.user, "PGDATABASE": postgresql.name,
           "PGPASSWORD": postgresql.password}
    assert idmill("db", "audit", "postgresql://", env=env).startswith("PostgreSQL 1")


def test_the_environment_completes_a_mysql_url(idmill, mysql):
    env = {"MYSQL_HOST": "localhost", "MYSQL_UNIX_PORT": mysql.place, "MYSQL_PWD": mysql.password}
    output = idmill("db", "audit", f"mariadb://{mysql.user}@/{mysql.name}", env=env)
    assert output.lower().startswith(mysql.engine)


def test_no_password_is_printed(idmill, server):
    def with_password(text):
        return server.url.replace(server.password, text)

    for status, arguments in [
        (1, ["audit", with_password("hunter2")]),
        (1, ["audit", with_password("hunter2@hunter2")]),
        (1, ["audit", server.url + "&password=hunter2"]),
        (2, ["audit", with_password("hunter2/hunter2")]),
        (2, ["audit", with_password("hunter2%")]),
        (2, ["audit", server.url + "&password=x&hunter2=y"]),
        (2, ["audit", "x" + with_password("hunter2")]),
        (2, ["audit", server.url, with_password("hunter2")]),
        (2, ["audit", "--fail-on", with_password("hunter2")]),
        (2, ["audit", server.url, "--timeout", with_password("hunter2")]),
        (2, [with_password("hunter2"), "audit"]),
    ]:
        message = idmill.fails(status, "db", *arguments)
        assert message and "hunter2" not in message and server.password not in message


def test_required_tls_is_never_dropped(idmill, mysql):
    result = idmill.run("db", "audit", mysql.url + "&ssl-mode=REQUIRED")
    # MySQL, and MariaDB from 11.4, make a certificate for themselves.
    offered = mysql.rows("SHOW VARIABLES LIKE 'have_ssl'") != [("have_ssl", "DISABLED")]
    assert result.returncode == (0 if offered else 1), result.stderr
    assert "ssl-mode is" in idmill.fails(2, "db", "audit", mysql.url + "&ssl-mode=maybe")


def test_a_missing_or_foreign_sqlite_file_is_named_and_left_alone(idmill, tmp_path):
    path = tmp_path / "app.db"
    assert "app.db" in idmill.fails(1, "db", "audit", f"sqlite:{path}")
    assert not path.exists()
    path.write_text("id,name\n" * 100)
    assert "not a database" in idmill.fails(1, "db", "audit", f"sqlite:{path}")


def test_ctrl_c_cancels_the_statement_on_the_server(idmill, mysql):
    mysql.execute("CREATE TABLE t (id BINARY(16) PRIMARY KEY)")
    mysql.connect().cursor().execute("LOCK TABLES t WRITE")
    waiting = ("SELECT count(*) FROM information_schema.processlist "
               "WHERE db = DATABASE() AND state LIKE 'Waiting for table%'")
    with subprocess.Popen([idmill.path, "db", "audit", mysql.url, "--timeout", "1h"]) as audit:
        wait_until(lambda: mysql.value(waiting) == 1)
        audit.send_signal(signal.SIGINT)
        assert audit.wait(60) == -signal.SIGINT
    assert mysql.value(waiting) == 0


def test_with_servers_leaves_nothing_when_it_is_killed():
    script = 'echo "$IDMILL_TEST_POSTGRESQL_URL $IDMILL_TEST_MYSQL_URL"; read -r _'
    with subprocess.Popen([ROOT / "scripts" / "with-servers", "sh", "-c", script],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as runner:
        urls = runner.stdout.readline().split()
        postgresql, mysql = (parse_qs(urlsplit(url).query) for url in urls)
        folders = [Path(postgresql["host"][0]), Path(mysql["socket"][0]).parent]
        pids = [int(next(folder.glob("data/*.pid")).read_text().split()[0]) for folder in folders]
        runner.kill()
        runner.stdin.write("\n")

    def runs(pid):
        return os.path.exists(f"/proc/{pid}/exe")

    wait_until(lambda: not any(map(Path.exists, folders)) and not any(map(runs, pids)))
