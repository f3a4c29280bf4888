import re
import threading

from support.migration import Migration, finish
from support.tripwire import Tripwire
from support.waiting import wait_until


class Killer:
    """Runs a step, and kills it with SIGKILL after changes that it has not made before."""

    def __init__(self, migration):
        self.migration = Migration(migration.idmill, migration.db, *migration.options,
                                   table=migration.table, twins=migration.twins)
        self.tripwire = Tripwire(migration.db, self.trip)
        self.migration.url = self.tripwire.url
        self.process, self.spare, self.started = None, 0, threading.Lock()

    def trip(self):
        self.spare -= 1
        if self.spare < 0:
            with self.started:
                self.process.kill()
        return self.spare < 0

    def survives(self, step):
        with self.started:
            self.process = self.migration.start(step, "--yes")
        messages = self.process.communicate(timeout=120)[1]
        assert self.process.returncode in (0, -9), messages
        return self.process.returncode == 0

    def run(self, step):
        self.tripwire.seen.clear()
        self.spare, kills = 0, 0
        while not self.survives(step):
            kills += 1
        assert kills > 0


class Crasher:
    """Runs a step, and crashes its private server under every so many of its changes."""

    def __init__(self, migration, stride):
        self.migration = Migration(migration.idmill, migration.db, *migration.options,
                                   table=migration.table, twins=migration.twins)
        self.tripwire = Tripwire(migration.db, self.trip)
        self.migration.url = self.tripwire.url
        self.db, self.stride, self.changes, self.crashed = migration.db, stride, 0, False

    def trip(self):
        self.changes += 1
        if (self.changes - 1) % self.stride != 0:
            return False
        self.db.process.process.kill()
        self.crashed = True
        return True

    def run(self, step):
        self.tripwire.seen.clear()
        self.changes = 0
        messages = ""
        while (process := self.outlast_crashes(step)).returncode:
            messages += (error := process.stderr.read())
            assert "Move that file out" in error, error
            self.remove_stray_table_file()
        assert "lost the connection" in messages + finish(process)

    def outlast_crashes(self, step):
        process = self.migration.start(step, "--yes")
        while self.crashed or process.poll() is None:
            wait_until(lambda: self.crashed or process.poll() is not None)
            if self.crashed:
                self.crashed = False
                self.db.restart(crash=True)
        return process

    def remove_stray_table_file(self):
        """As the step's error asks. MariaDB can leave one if it crashes inside DROP TABLE."""
        server = self.db.process
        named = re.findall(r"file '(.*)' already exists", server.log.read_text())
        (server.data / named[-1]).unlink()
