"""The benchmark's database, and copies of it to migrate."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.server_process import PostgresqlProcess, postgresql_bin

HERE = Path(__file__).parent


def psql(url: str, *arguments: str) -> str:
    command = [str(postgresql_bin() / "psql"), "-XqAt", "--set=ON_ERROR_STOP=1", *arguments, url]
    return subprocess.check_output(command, text=True).strip()


@dataclass
class Cost:
    seconds: float
    server_cpu_seconds: float


class Shop:
    def __init__(self, server: PostgresqlProcess, idmill: Path, parents: int) -> None:
        self.server, self.idmill, self.parents = server, idmill, parents
        self.administer(f"CREATE USER shop PASSWORD '{server.password}'",
                        "CREATE DATABASE original OWNER shop")
        psql(self.url("original"), f"--set=parents={parents}", f"--file={HERE / 'schema.sql'}")

    def administer(self, *statements: str) -> str:
        return psql(self.server.url, *(f"--command={statement}" for statement in statements))

    def url(self, name: str) -> str:
        return self.server.url.replace("//admin:", "//shop:").replace("/postgres?", f"/{name}?")

    @contextmanager
    def copy(self, name: str) -> Iterator[str]:
        """The URL of a copy, in which nothing is left for the server to write."""
        self.administer(f"CREATE DATABASE {name} OWNER shop TEMPLATE original STRATEGY file_copy")
        yield self.url(name)
        self.administer(f"DROP DATABASE {name} WITH (FORCE)")

    def command(self, step: str, url: str) -> list[str]:
        return [str(self.idmill), "db", "migrate", step, url, "--table=orders",
                "--created-at=created_at", "--yes", "--reorder-columns", "--quiet-for=0s"]

    def migrate(self, step: str, url: str) -> None:
        result = subprocess.run(self.command(step, url), capture_output=True, text=True)
        if result.returncode != 0:
            raise SystemExit(result.stderr)

    def server_cpu_seconds(self) -> float:
        """Of the server's processes that have ended, as one does soon after its client."""
        assert self.server.process
        time.sleep(0.15)
        fields = Path(f"/proc/{self.server.process.pid}/stat").read_text().split()
        return (int(fields[15]) + int(fields[16])) / os.sysconf("SC_CLK_TCK")

    def cost(self, work: Callable[[], object]) -> Cost:
        cpu, start = self.server_cpu_seconds(), time.monotonic()
        work()
        return Cost(time.monotonic() - start, self.server_cpu_seconds() - cpu)
