"""Dependencies point one way: a folder includes only from itself and from those below it."""

import re

import pytest

from support.program import ROOT

PURE = ["core", "text", "families", "storage", "analysis"]
LIBRARY = [*PURE, "platform", "generate", "crypto"]
MAY_INCLUDE = {
    **{f"src/{name}": PURE[:i] for i, name in enumerate(PURE)},
    "src/platform": ["core"],
    "src/generate": ["core", "text", "families", "platform"],
    "src/crypto": ["core", "text", "platform"],
    "src/tables": PURE,
    "src/api": [*LIBRARY, "tables"],
    "src/c": [*LIBRARY, "api"],
    "src/db": LIBRARY,
    "apps/common": [*LIBRARY, "tables", "api"],
    "apps/cli": [*LIBRARY, "api", "common"],
    "apps/db": [*LIBRARY, "api", "common"],
    "apps/manual": [*LIBRARY, "common"],
    "apps/web": [*LIBRARY, "api", "common"],
}
FOLDERS = sorted(f"{path.parent.name}/{path.name}" for parent in ("src", "apps")
                 for path in (ROOT / parent).iterdir() if path.is_dir())


def includes(folder):
    return [(path.relative_to(ROOT).as_posix(), name)
            for path in sorted((ROOT / folder).rglob("*.[ch]pp"))
            for name in re.findall(r'^#include ["<](.+)[">]', path.read_text("utf-8"), re.M)]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_includes_only_those_below_it(folder):
    names = {other.partition("/")[2] for other in FOLDERS}
    above = names - {folder.partition("/")[2], *MAY_INCLUDE[folder]}
    assert [(path, name) for path, name in includes(folder)
            if name.partition("/")[0] in above or name.startswith("..")] == []


@pytest.mark.parametrize("folder", [f"src/{name}" for name in LIBRARY] + ["include"])
def test_the_library_needs_no_parser_or_fmt(folder):
    assert [(path, name) for path, name in includes(folder)
            if re.match("nlohmann/|fmt/", name) and path != "include/idmill/print.hpp"] == []


@pytest.mark.parametrize("folder", [f"src/{name}" for name in PURE] + ["src/api"])
def test_what_compiles_to_webassembly_calls_no_system(folder):
    system = r"openssl/|sys/|(unistd|fcntl|pthread)\.h|(mutex|thread|fstream|iostream)$"
    assert [(path, name) for path, name in includes(folder) if re.match(system, name)] == []
