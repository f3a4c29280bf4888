"""Times the command line with hyperfine, beside util-linux 2.42."""

import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from comparison import Comparison, ratio_text, table

NEW_COUNT = 1_000_000
INSPECT_COUNT = 500_000
ROUNDS = 3


@dataclass(frozen=True)
class Runner:
    """Runs commands in a scratch folder. A command's first word is one of `programs`."""

    programs: dict[str, Path]
    folder: Path

    def with_path(self, command: str) -> str:
        name, _, rest = command.partition(" ")
        return f"{shlex.quote(str(self.programs[name]))} {rest}"

    def run(self, line: str) -> None:
        subprocess.run(line, shell=True, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def seconds(self, command: str, runs: int) -> float:
        """The mean CPU time of `runs`, which waiting for a busy machine does not lengthen."""
        line = self.with_path(command)
        shell = "sh" if "<" in command else "none"
        self.run(f"hyperfine --shell {shell} --runs {runs} --export-json times.json "
                 f"{shlex.quote(line)} 2>warnings")
        result = json.loads((self.folder / "times.json").read_text())["results"][0]
        return float(result["user"] + result["system"])

    def memory_text(self, command: str) -> str:
        self.run(f"/usr/bin/time --format %M --output memory {self.with_path(command)}")
        return f"{int((self.folder / 'memory').read_text()) * 1024 / 1e6:.0f} MB"


def time_text(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def report(runner: Runner) -> str:
    runner.run(runner.with_path(f"idmill new -n {INSPECT_COUNT} >ids"))
    rows = []
    for row, runs, peer_runs in [
        (Comparison(f"idmill new -n {NEW_COUNT}", f"uuidgen -7 -C {NEW_COUNT}"), 10, 1),
        (Comparison("idmill inspect --brief <ids", "uuidparse -rn <ids"), 10, 1),
        (Comparison("idmill new", "uuidgen"), 300, 300),
    ]:
        rounds = [(runner.seconds(row.subject, runs), runner.seconds(row.peer, peer_runs))
                  for _ in range(ROUNDS)]
        ours, theirs = (min(times) for times in zip(*rounds))
        rows.append([f"`{row.subject}`", time_text(ours), runner.memory_text(row.subject),
                     f"`{row.peer}`", time_text(theirs),
                     ratio_text(theirs / ours)])
    return table(["idmill", "Time", "Memory", "Against", "Time", "Times as fast"], rows)
