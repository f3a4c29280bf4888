"""Measures the Python package beside its peers, and prints a Markdown table.

usage: python_peers.py BATCH_LIBRARY
"""

import ctypes
import importlib
import importlib.metadata
import platform
import subprocess
import sys
import time
import timeit
from typing import NamedTuple

ROUNDS = 200
ROUND_SECONDS = 0.001
PEERS = {"uuid_utils": "uuid-utils", "fastuuid": "fastuuid", "ulid": "python-ulid",
         "nanoid": "nanoid"}
SETUP = """
from idmill import (encode, nanoid as new_nanoid, parse, ulid as new_ulid, uuid4, uuid5, uuid6,
                    uuid7, uuid7_array, uuid7_list, uuid7_str)
id = uuid7()
text, ulid_text, their_id = str(id), new_ulid(), uuid_utils.UUID(str(id))
"""


class Case(NamedTuple):
    title: str
    ours: str
    # Each peer's statement, and how many times as fast as it idmill aims to be.
    peers: dict[str, float]
    ids: int = 1


CASES = [
    Case("v7", "uuid7()", {"uuid.uuid7()": 15, "uuid_utils.uuid7()": 1.2,
                           "uuid_utils.compat.uuid7()": 1, "fastuuid.uuid7()": 1}),
    Case("v7 as text", "uuid7_str()", {"str(uuid_utils.uuid7())": 4, "str(fastuuid.uuid7())": 1}),
    Case("v4", "uuid4()", {"uuid.uuid4()": 1, "uuid_utils.uuid4()": 1, "fastuuid.uuid4()": 1}),
    Case("v6", "uuid6()", {"uuid.uuid6()": 1, "uuid_utils.uuid6()": 1}),
    Case("v5", "uuid5(id, 'name')", {"uuid.uuid5(id, 'name')": 1,
                                     "uuid_utils.uuid5(their_id, 'name')": 1}),
    Case("ULID", "new_ulid()", {"str(ulid.ULID())": 50, "ulid.ULID()": 1}),
    Case("Nano ID", "new_nanoid()", {"nanoid.generate()": 50}),
    Case("Parse a UUID", "parse(text)", {"uuid.UUID(text)": 8, "uuid_utils.UUID(text)": 1,
                                         "fastuuid.UUID(text)": 1}),
    Case("Parse a ULID", "parse(ulid_text)", {"ulid.ULID.from_str(ulid_text)": 1}),
    Case("Format a UUID", "encode(id)", {"str(id)": 1, "str(their_id)": 1}),
    Case("List of 1,000 v7", "uuid7_list(1000)", {"fastuuid.uuid7_bulk(1000)": 1}, 1000),
    Case("Arrow, 100,000 v7", "uuid7_array(100_000)", {"cpp_fill(100_000)": 0.5}, 100_000),
    Case("Arrow, 5,000,000 v7", "uuid7_array(5_000_000)", {"cpp_fill(5_000_000)": 0.5}, 5_000_000),
]


def namespace(batch_library: str) -> dict[str, object]:
    importlib.import_module("uuid_utils.compat")
    names: dict[str, object] = {name: importlib.import_module(name) for name in ["uuid", *PEERS]}
    fill, ids = ctypes.CDLL(batch_library).fill_batch, ctypes.create_string_buffer(16 * 5_000_000)
    names["cpp_fill"] = lambda count: fill(ids, ctypes.c_size_t(count))
    return names


def timer_of(statement: str, names: dict[str, object]) -> timeit.Timer:
    """Looks a peer's function up beforehand, as an import would have."""
    function = statement.removeprefix("str(").partition("(")[0]
    if "." not in function:
        return timeit.Timer(statement, SETUP, time.thread_time, names)
    return timeit.Timer(statement.replace(function, "function"), f"{SETUP}function = {function}",
                        time.thread_time, names)


def nanoseconds(case: Case, names: dict[str, object]) -> list[float]:
    """The least time for one id, over short rounds in which the statements take turns."""
    timers = [timer_of(statement, names) for statement in [case.ours, *case.peers]]
    repeats = [max(1, round(ROUND_SECONDS / min(timer.repeat(3, 1 + 100 // case.ids))
                            * (1 + 100 // case.ids))) for timer in timers]
    rounds = [[timer.timeit(count) / count for timer, count in zip(timers, repeats)]
              for _ in range(ROUNDS if case.ids < 10**6 else 10)]
    return [min(times) * 1e9 / case.ids for times in zip(*rounds)]


def import_milliseconds(module: str) -> float:
    source = f"from time import process_time as now; t = now(); import {module}; print(now() - t)"
    return 1000 * float(subprocess.check_output([sys.executable, "-c", source]))


def main() -> None:
    names = namespace(sys.argv[1])
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS.values())
    print(f"Python {platform.python_version()}; {versions}.")
    print("† marks a figure that falls short of its aim.\n")
    print("| Case | idmill, ns | Peer | Peer, ns | idmill is | Aim |\n|---|--:|---|--:|--:|--:|")
    for case in CASES:
        ours, *theirs = nanoseconds(case, names)
        start = f"{case.title} | {ours:.3g}"
        for (peer, aim), their in zip(case.peers.items(), theirs):
            shown = "`fill_uuid7` in C++" if peer.startswith("cpp") else f"`{peer}`"
            mark = " †" if their / ours < aim else ""
            print(f"| {start} | {shown} | {their:,.{1 if their < 10 else 0}f} | "
                  f"{their / ours:.2f}×{mark} | {aim}× |", flush=True)
            start = "|"
    imports = [(import_milliseconds("idmill"), import_milliseconds("uuid")) for _ in range(20)]
    ours, usual = (min(times) for times in zip(*imports))
    print(f"\n`import idmill` takes {ours:.1f} ms, of which `import uuid` is {usual:.1f} ms.")


if __name__ == "__main__":
    main()
