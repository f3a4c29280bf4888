import os
import socket
import subprocess
from contextlib import ExitStack, closing

import pytest

from support.server_process import MysqlProcess, PostgresqlProcess, free_port
from support.servers import MysqlDatabase, PostgresqlDatabase


@pytest.fixture(autouse=True)
def no_default_server(monkeypatch, tmp_path):
    """A URL that loses its socket or its port must not reach a server of this machine's."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MYSQL_TCP_PORT", str(unheard.getsockname()[1]))
        monkeypatch.setenv("MYSQL_UNIX_PORT", str(tmp_path / "none"))
        monkeypatch.setenv("PGHOST", str(tmp_path))
        monkeypatch.setenv("HOME", str(tmp_path))
        yield


@pytest.fixture(params=["postgresql", "mysql"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def stack():
    with ExitStack() as processes:
        yield processes


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """ca.pem signed server.pem (for localhost) and client.pem. other.pem signed nothing."""
    folder = tmp_path_factory.mktemp("certificates")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    for name, options in [("ca", []), ("other", []), ("client", signed),
                          ("server", [*signed, "-addext", "subjectAltName=DNS:localhost"])]:
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}",
             "-keyout", f"{name}.key", "-out", f"{name}.pem", *options],
            cwd=folder, check=True, capture_output=True)
    return folder


def tls_database(process_type, database_type, certificates, settings):
    with closing(process_type({"port": free_port()})) as process:
        process.install()
        owner = process.folder.stat()
        for setting, name in zip(settings, ["ca.pem", "server.pem", "server.key"]):
            path = process.write(name, (certificates / name).read_text())
            path.chmod(0o600)
            os.chown(path, owner.st_uid, owner.st_gid)
            process.settings[setting] = path
        process.start({"ssl": "on"} if process_type is PostgresqlProcess else {})
        database = database_type.fresh(process.url)
        database.process, database.tcp_port = process, process.settings["port"]
        with database.cleanup:
            yield database


@pytest.fixture(scope="session")
def tls_postgresql(certificates):
    """A database on a server of its own, which offers TLS on 127.0.0.1 at `tcp_port`."""
    yield from tls_database(PostgresqlProcess, PostgresqlDatabase, certificates,
                            ["ssl_ca_file", "ssl_cert_file", "ssl_key_file"])


@pytest.fixture(scope="session")
def tls_mysql(certificates):
    yield from tls_database(MysqlProcess, MysqlDatabase, certificates,
                            ["ssl_ca", "ssl_cert", "ssl_key"])


@pytest.fixture(params=["tls_postgresql", "tls_mysql"])
def tls_server(request):
    return request.getfixturevalue(request.param)
