"""Logins over TCP. The server's certificate names localhost, and not 127.0.0.1."""

import pytest

from db.relay import relay_to

ENCRYPTED, PLAIN, REFUSED = "encrypted", "plain", "refused"


@pytest.fixture
def log_in(idmill, certificates, tmp_path):
    """Returns how a login went. `{}` stands for the folder of the certificates."""
    def attempt(database, query="", host="localhost", offers_tls=True, options="", env=None,
                user=None):
        user = user or database
        (tmp_path / ".my.cnf").write_text("[client]\n" + options.replace("{}", str(certificates)))
        with relay_to(database, offers_tls) as relay:
            url = (f"{database.url.split(':')[0]}://{user.user}:{user.password}@{host}:{relay.port}"
                   f"/{database.name}?{query.replace('{}', str(certificates))}")
            result = idmill.run("db", "audit", url, env=env)
        attempt.message, readable = result.stderr, user.user.encode() in relay.sent
        if result.returncode == 0:
            assert relay.sent
            return PLAIN if readable else ENCRYPTED
        assert result.returncode in (1, 2) and not readable, result.stderr
        return REFUSED

    return attempt


def test_each_mode_demands_what_it_says(log_in, tls_server):
    mode, ca, words = "ssl-mode", "ssl-ca", "disabled preferred required verify_ca verify_identity"
    if tls_server.engine == "postgresql":
        mode, ca, words = "sslmode", "sslrootcert", "disable prefer require verify-ca verify-full"
    disabled, preferred, required, verify_ca, verify_host = (f"{mode}={w}" for w in words.split())
    ours, other = f"&{ca}={{}}/ca.pem", f"&{ca}={{}}/other.pem"
    # With the right name, with the wrong name, and on a server without TLS.
    for query, *expected in [
        ("", ENCRYPTED, ENCRYPTED, PLAIN),
        (disabled, PLAIN, PLAIN, PLAIN),
        (preferred, ENCRYPTED, ENCRYPTED, PLAIN),
        (required, ENCRYPTED, ENCRYPTED, REFUSED),
        ("ssl=true", ENCRYPTED, ENCRYPTED, REFUSED),
        (verify_ca + ours, ENCRYPTED, ENCRYPTED, REFUSED),
        (verify_host + ours, ENCRYPTED, REFUSED, REFUSED),
        (verify_ca + other, REFUSED, REFUSED, REFUSED),
        (verify_host + other, REFUSED, REFUSED, REFUSED),
        (verify_host, REFUSED, REFUSED, REFUSED),
        (other, REFUSED, REFUSED, REFUSED),
        (f"{required}&{ca}=missing.pem", REFUSED, REFUSED, REFUSED),
    ]:
        assert [log_in(tls_server, query), log_in(tls_server, query, "127.0.0.1"),
                log_in(tls_server, query, offers_tls=False)] == expected, query


@pytest.mark.parametrize("line", [
    "ssl-verify-server-cert", "ssl-verify-server-cert = on", "ssl_verify_server_cert=TRUE # yes",
    "loose-ssl-verify-server-cert = 1", "ssl-mode=VERIFY_IDENTITY", "ssl_mode = 'verify_identity'",
])
def test_an_option_file_s_demand_holds(log_in, tls_mysql, line):
    options = line + "\nssl-ca = {}/ca.pem"
    assert log_in(tls_mysql, options=options) == ENCRYPTED, log_in.message
    for query in ["", "ssl-mode=verify_identity", "ssl-mode=required", "ssl-mode=disabled"]:
        assert log_in(tls_mysql, query, "127.0.0.1", options=options) == REFUSED


def test_an_option_file_weakens_nothing(log_in, tls_mysql):
    for lax in ["ssl-verify-server-cert = off", "skip-ssl", "ssl-mode = DISABLED", "ssl = 0"]:
        assert log_in(tls_mysql, "ssl-ca={}/ca.pem", options=lax) == ENCRYPTED
        assert log_in(tls_mysql, "ssl-ca={}/ca.pem", "127.0.0.1", options=lax) == REFUSED
        assert log_in(tls_mysql, "ssl-fp=" + "0" * 40, options=lax) == REFUSED
    assert log_in(tls_mysql, "ssl-ca={}/other.pem", options="ssl-ca = {}/ca.pem") == REFUSED
    assert log_in(tls_mysql, "ssl-ca={}/ca.pem", options="ssl-ca = {}/other.pem") == ENCRYPTED
    for demand in ["ssl", "ssl = on", "ssl-mode = REQUIRED", "ssl-ca = {}/ca.pem"]:
        assert log_in(tls_mysql, options=demand) == ENCRYPTED
        assert log_in(tls_mysql, options=demand, offers_tls=False) == REFUSED
    for unclear in ["ssl-ca =", "ssl-mode = sometimes", "ssl-fips-mode = STRICT"]:
        assert log_in(tls_mysql, options=unclear) == REFUSED
        assert f".my.cnf: {unclear.split()[0]}" in log_in.message


def test_the_environment_weakens_nothing_on_mysql(log_in, tls_mysql):
    env = {"MYSQL_UNIX_PORT": tls_mysql.place, "MARIADB_TLS_DISABLE_PEER_VERIFICATION": "1"}
    for host in ["localhost", "127.0.0.1"]:
        assert log_in(tls_mysql, "", host, env=env) == ENCRYPTED
        assert log_in(tls_mysql, "ssl-ca={}/other.pem", host, env=env) == REFUSED


def test_a_demand_outside_a_postgresql_url_holds(log_in, tls_postgresql, certificates, tmp_path):
    (tmp_path / "services").write_text("[shop]\nsslmode=verify-full\n")
    env = {"PGSSLROOTCERT": str(certificates / "ca.pem"), "PGSERVICEFILE": f"{tmp_path}/services"}
    for query, more in [("ssl=true", {"PGSSLMODE": "verify-full"}), ("ssl=true&service=shop", {}),
                        ("sslmode=disable", {"PGSERVICE": "shop"})]:
        assert log_in(tls_postgresql, query, env=env | more) == ENCRYPTED
        assert log_in(tls_postgresql, query, "127.0.0.1", env=env | more) == REFUSED


def test_accounts_of_each_kind_pass_the_check(log_in, tls_mysql):
    verified = "ssl-ca={}/ca.pem"
    user = tls_mysql.role(*tls_mysql.reading)
    tls_mysql.execute(f"ALTER USER {user.account} REQUIRE X509")
    assert log_in(tls_mysql, verified, user=user) == REFUSED
    verified += "&ssl-cert={}/client.pem&ssl-key={}/client.key"
    assert log_in(tls_mysql, verified, user=user) == ENCRYPTED, log_in.message
    user.password = "wrong"
    assert log_in(tls_mysql, verified, user=user) == REFUSED
    assert "Access denied" in log_in.message
    user.password = ""
    tls_mysql.execute(f"ALTER USER {user.account} IDENTIFIED BY ''")
    assert log_in(tls_mysql, verified, user=user) == ENCRYPTED, log_in.message


def test_a_socket_and_another_host_are_refused_together(idmill, mysql):
    url = mysql.url.replace("@localhost", "@127.0.0.1")
    assert "both a socket and a host" in idmill.fails(2, "db", "audit", url)
