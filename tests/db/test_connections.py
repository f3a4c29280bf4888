import os
import signal
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from support.program import BUILD, ROOT, Program
from support.waiting import wait_until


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


def test_a_url_from_another_client_s_settings_works(idmill, postgresql, mysql):
    for database, schemes, tail in [
        (postgresql, ["postgresql+psycopg2", "jdbc:postgresql", "Postgres"],
         "&schema=public&pool=5&pgbouncer=true&ApplicationName=shop\r"),
        (mysql, ["mysql+pymysql", "mysql2", "jdbc:mysql", "jdbc:mariadb"],
         "&charset=utf8mb4&pool=5&useSSL=false&serverTimezone=UTC&"),
    ]:
        for scheme in schemes:
            url = scheme + database.url[database.url.index("://"):] + tail
            assert "no findings" in idmill("db", "audit", url)


def test_a_refused_parameter_is_named(idmill, server):
    for name in ["colour", "sslfactory", "trustCertificateKeyStoreUrl", "init_command"]:
        assert name in idmill.fails(2, "db", "audit", f"{server.url}&{name}=x")


def test_option_files_are_read_as_people_write_them(idmill, mysql, tmp_path):
    user = mysql.role(*mysql.reading, password='a #b"c')
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "login.cnf").write_text(
        "[client-mariadb]\npassword = \"a #b\\\"c\" # quoted\n"
        f"!include {tmp_path}/.my.cnf\n[mysqldump]\nuser = nobody\n")
    (tmp_path / ".my.cnf").write_bytes((
        f"\ufeff[Client] # ours\n; user = nobody\n  user={user.user}\n\nquick\n"
        f"loose_database = '{mysql.name}'\n!includedir {tmp_path}/more\n"
    ).replace("\n", "\r\n").encode())
    assert "no findings" in idmill("db", "audit", "mysql://", env={"MYSQL_UNIX_PORT": mysql.place})


def test_no_form_of_an_option_file_hides_a_demand(idmill, mysql, tmp_path):
    for content, cause in [(b"[client]\rssl-mode = ?\r", "ssl-mode"), (b"ssl-mode = ?", "ssl-mode"),
                           ("[client]\nssl\n".encode("utf-16"), "UTF-8")]:
        (tmp_path / ".my.cnf").write_bytes(content)
        assert cause in idmill.fails(2, "db", "audit", mysql.url)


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
