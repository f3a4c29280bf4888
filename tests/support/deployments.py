"""Runs the builds of an application under load, while a migration takes its steps."""

import json
import os
import subprocess

from support.waiting import wait_until


class Build:
    """A running deployment, which ends at its first failed request.

    It repeats a round of requests until its input closes, and after each prints a line of JSON: the
    reference, the customer and the products of the order that it made.
    """

    def __init__(self, db, folder, name, command, env):
        self.output, self.errors = folder / f"{name}.out", folder / f"{name}.err"
        with self.output.open("w") as output, self.errors.open("w") as errors:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output,
                                            stderr=errors, env={**os.environ, **env})
        db.cleanup.enter_context(self.process)
        db.cleanup.callback(self.process.kill)

    def rounds(self):
        assert self.process.poll() is None, self.errors.read_text()
        return self.output.read_text().count("\n")

    def stop(self):
        """The orders that it made."""
        self.process.stdin.close()
        assert self.process.wait(120) == 0, self.errors.read_text()
        return [tuple(json.loads(line)) for line in self.output.read_text().splitlines()]


class Site:
    """The builds that share a database."""

    def __init__(self, db, folder):
        self.db, self.folder, self.builds, self.orders = db, folder, {}, []

    def start(self, name, command, **env):
        self.builds[name] = Build(self.db, self.folder, name, command, env)
        self.serve()

    def retire(self, name):
        self.orders += self.builds.pop(name).stop()

    def serve(self, rounds=1):
        """Waits until each build has begun and ended this many rounds."""
        goals = {build: build.rounds() + 1 + rounds for build in self.builds.values()}
        wait_until(lambda: all([build.rounds() >= goal for build, goal in goals.items()]))

    def take(self, migration, *steps):
        for step in steps:
            migration(step, *["--yes"] * (step == "contract"))
            self.serve()

    def ledger(self):
        """Stops every build, and gives all the orders that they say they made."""
        for name in list(self.builds):
            self.retire(name)
        return sorted(self.orders)
