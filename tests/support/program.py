"""Runs a built program as a user would."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("IDMILL_BUILD", ROOT / "build" / "test"))


class Program:
    def __init__(self, path):
        self.path = str(path)

    def run(self, *args, input="", env=None, timeout=120, **options):
        """Returns the finished process. Its output is bytes when `input` is."""
        return subprocess.run(
            [self.path, *map(str, args)],
            input=input,
            capture_output=True,
            encoding=None if isinstance(input, bytes) else "utf-8",
            env={**os.environ, **(env or {})},
            timeout=timeout,
            **options,
        )

    def __call__(self, *args, **options):
        """Returns the output of a run that must succeed."""
        result = self.run(*args, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def lines(self, *args, **options):
        return self(*args, **options).splitlines()

    def fails(self, status, *args, **options):
        """Returns the message of a run that must end with `status`."""
        result = self.run(*args, **options)
        assert result.returncode == status, (result.stdout, result.stderr)
        return result.stderr
