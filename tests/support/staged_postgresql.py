"""A PostgreSQL that finds a build's extension, with nothing written into the system's folders."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Staged(NamedTuple):
    """What to start a server with."""

    settings: dict[str, str]
    programs: Path


def cached_setting(build: Path, name: str) -> str:
    (value,) = re.findall(rf"^{name}:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.M)
    return str(value)


def pg_config(build: Path, name: str) -> str:
    """A fact about the PostgreSQL that the build is for, such as "bindir"."""
    command = [cached_setting(build, "IDMILL_PG_CONFIG"), f"--{name}"]
    return subprocess.check_output(command, text=True).strip()


def install_component(build: Path, component: str, prefix: Path) -> None:
    subprocess.run([cached_setting(build, "CMAKE_COMMAND"), "--install", str(build), "--component",
                    component, "--prefix", str(prefix)],
                   check=True, stdout=subprocess.DEVNULL, umask=0o022)


def mirror(original: Path, copy: Path) -> None:
    copy.mkdir(parents=True, exist_ok=True)
    for path in original.iterdir():
        if not (copy / path.name).exists() and not path.name.startswith("idmill"):
            (copy / path.name).symlink_to(path)


@contextmanager
def staged_postgresql(build: Path) -> Iterator[Staged]:
    programs, modules, shared = (Path(pg_config(build, name))
                                 for name in ("bindir", "pkglibdir", "sharedir"))
    prefix = Path(os.path.commonpath([modules, shared]))
    major_version = int(re.findall(r"\d+", pg_config(build, "version"))[0])
    with tempfile.TemporaryDirectory(prefix="idmill-") as folder:
        def moved(path: Path) -> Path:
            return folder / path.relative_to(prefix)

        install_component(build, "postgresql", Path(folder))
        if major_version >= 18:
            staged = Staged({"extension_control_path": f"$system:{moved(shared)}",
                             "dynamic_library_path": f"$libdir:{moved(modules)}"}, programs)
        else:
            # An older server looks only beside its own program, whose links it resolves.
            staged = Staged({}, moved(programs))
            staged.programs.mkdir(parents=True, exist_ok=True)
            for name in ("initdb", "postgres"):
                shutil.copy(programs / name, staged.programs)
            for original in (modules, shared, shared / "extension"):
                mirror(original, moved(original))
        # Under root, the server runs as another user.
        for inner, _, _ in os.walk(folder):
            os.chmod(inner, 0o755)
        yield staged
