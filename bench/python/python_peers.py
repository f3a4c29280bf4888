"""Measures the Python package beside its peers, and prints Markdown. scripts/bench runs it."""

import importlib
import importlib.metadata
import platform
import subprocess
import sys
import time
import timeit

ROUNDS = 200
ROUND_SECONDS = 0.001
ARROW_IDS = 5_000_000
PEERS = {"uuid_utils": "uuid-utils", "fastuuid": "fastuuid", "ulid": "python-ulid",
         "nanoid": "nanoid"}
SETUP = """
from idmill import (encode, nanoid as new_nanoid, parse, ulid as new_ulid, uuid4, uuid5, uuid6,
                    uuid7, uuid7_array, uuid7_str)
id = uuid7()
text = str(id)
utils_id, fast_id = uuid_utils.UUID(text), fastuuid.UUID(text)
"""

# The statements of idmill, the standard library, uuid-utils and fastuuid.
ROWS = {
    "v7": ["uuid7()", "uuid.uuid7()", "uuid_utils.uuid7()", "fastuuid.uuid7()"],
    "v7 as text": ["uuid7_str()", "str(uuid.uuid7())", "str(uuid_utils.uuid7())",
                   "str(fastuuid.uuid7())"],
    "v4": ["uuid4()", "uuid.uuid4()", "uuid_utils.uuid4()", "fastuuid.uuid4()"],
    "v5": ["uuid5(id, 'name')", "uuid.uuid5(id, 'name')", "uuid_utils.uuid5(utils_id, 'name')"],
    "Parse": ["parse(text)", "uuid.UUID(text)", "uuid_utils.UUID(text)", "fastuuid.UUID(text)"],
    "Format": ["encode(id)", "str(id)", "str(utils_id)", "str(fast_id)"],
}
V6 = ["uuid6()", "uuid.uuid6()", "uuid_utils.uuid6()"]


def timer_of(statement: str) -> timeit.Timer:
    """Looks a peer's function up beforehand, as an import would have."""
    names = {name: importlib.import_module(name) for name in ["uuid", *PEERS]}
    function = statement.removeprefix("str(").partition("(")[0]
    if "." not in function:
        return timeit.Timer(statement, SETUP, time.perf_counter, names)
    return timeit.Timer(statement.replace(function, "function"), f"{SETUP}function = {function}",
                        time.perf_counter, names)


def nanoseconds(statements: list[str], calls: int | None = None,
                rounds: int = ROUNDS) -> list[float]:
    """The least time for one call, over rounds in which the statements take turns."""
    timers = [timer_of(statement) for statement in statements]
    repeats = [calls or round(100 * ROUND_SECONDS / min(timer.repeat(3, 100))) for timer in timers]
    times = [[timer.timeit(count) / count for timer, count in zip(timers, repeats)]
             for _ in range(rounds)]
    return [min(column) * 1e9 for column in zip(*times)]


def print_row(title: str, times: list[float]) -> None:
    cells = [f"{each:,.0f}" for each in times] + [""] * (4 - len(times))
    print("|", " | ".join([title, *cells]), "|")


def import_milliseconds(module: str) -> float:
    source = f"from time import process_time as now; t = now(); import {module}; print(now() - t)"
    return 1000 * float(subprocess.check_output([sys.executable, "-c", source]))


def main() -> None:
    utils, fast, ulid, nanoid = (f"{name} {importlib.metadata.version(name)}"
                                 for name in PEERS.values())
    print(f"| Nanoseconds | idmill | Python {platform.python_version()} | {utils} | {fast} |")
    print("|---|--:|--:|--:|--:|")
    for title, statements in ROWS.items():
        print_row(title, nanoseconds(statements))
    # A millisecond has room for 10,000 v6s, and a loop that wants more waits for the next.
    print_row("v6, 2,000 in a row", nanoseconds(V6, calls=2000))
    print_row("v6, 200,000 in a row", nanoseconds(V6, calls=200_000, rounds=5))
    print()

    for name, peer, statements in [("ULID", ulid, ["new_ulid()", "str(ulid.ULID())"]),
                                   ("Nano ID", nanoid, ["new_nanoid()", "nanoid.generate()"])]:
        ours, theirs = nanoseconds(statements)
        print(f"A {name} takes {ours:.0f} ns, and {theirs:,.0f} in {peer}.")
    (array,) = nanoseconds([f"uuid7_array({ARROW_IDS})"], calls=1, rounds=10)
    print(f"An Arrow array of {ARROW_IDS:,} v7s takes {array / ARROW_IDS:.1f} ns an id.")
    imports = [(import_milliseconds("idmill"), import_milliseconds("uuid")) for _ in range(20)]
    ours, usual = (min(times) for times in zip(*imports))
    print(f"`import idmill` takes {ours:.1f} ms, of which `import uuid` is {usual:.1f}.")


if __name__ == "__main__":
    main()
