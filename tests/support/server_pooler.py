"""The `pooler` fixture: PgBouncer in front of a test's PostgreSQL database."""

import shutil
import signal
from contextlib import ExitStack, closing

import pytest

from support.server_process import ServerProcess
from support.servers import PostgresqlDatabase

SESSION_STATE = """
    SELECT 'setting', name || ' = ' || setting FROM pg_settings
    UNION ALL SELECT 'lock', concat_ws(' ', classid, objid) FROM pg_locks
              WHERE locktype = 'advisory' AND pid = pg_backend_pid()
    UNION ALL SELECT 'table', relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
    UNION ALL SELECT 'statement', name FROM pg_prepared_statements
    UNION ALL SELECT 'cursor', name FROM pg_cursors
    UNION ALL SELECT 'role', current_user
    UNION ALL SELECT 'process', pg_backend_pid()::text
"""


class PgbouncerProcess(ServerProcess):
    ready_line = "process up"
    stop_signal = crash_signal = signal.SIGKILL

    def __init__(self, database, settings):
        super().__init__(settings)
        users = self.write("users", f'"{database.user}" "{database.password}"\n')
        # The port only names the socket.
        self.settings = {
            "unix_socket_dir": self.folder, "listen_port": 5432, "auth_type": "scram-sha-256",
            "auth_file": users, "default_pool_size": 1, **self.settings,
        }
        self.target = f"{database.name} = host={database.place}"

    def start_command(self):
        lines = ["[databases]", self.target, "[pgbouncer]",
                 *(f"{name} = {value}" for name, value in self.settings.items())]
        program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
        return [program, str(self.write("pgbouncer.ini", "\n".join(lines) + "\n"))]


class PooledDatabase(PostgresqlDatabase):
    def session_state(self):
        """All that the next client finds on the pool's connection, and which connection it is."""
        with self.open() as connection:
            return set(connection.execute(SESSION_STATE).fetchall())


@pytest.fixture
def pooler():
    """`pooler(postgresql, "transaction")` is that database, as that user, through PgBouncer.

    Further arguments are PgBouncer's settings. The pool has one connection, unless
    `default_pool_size` says otherwise.
    """
    def make(database, mode, **settings):
        process = PgbouncerProcess(database, {"pool_mode": mode, **settings})
        stack.enter_context(closing(process)).start()
        pooled = PooledDatabase(str(process.folder), database.name, database.user,
                                database.password)
        pooled.process = process
        stack.enter_context(pooled.cleanup)
        return pooled

    with ExitStack() as stack:
        yield make
