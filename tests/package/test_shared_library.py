"""The installed libidmill.so: what it exports, and that it can be upgraded under a program."""

import ctypes
import re
import shutil
from pathlib import Path

import pytest

from support.program import Program

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def library(prefix):
    (path,) = prefix.rglob("libidmill.so")
    return path


@pytest.fixture(scope="module")
def exports(library):
    """Each symbol's name, and the version that it belongs to."""
    lines = Program("nm").lines("--dynamic", "--defined-only", "--demangle", library)
    symbols = (line.split(maxsplit=2) for line in lines)
    return dict(name.split("@@") for _, kind, name in symbols if kind != "A")


def build(compiler, source, include, library, folder):
    Program(compiler)(source, "-std=c++20" if compiler == "g++" else "-std=c99", "-rdynamic",
                      "-I", include, library, f"-Wl,-rpath,{library.parent}",
                      "-o", folder / "program")
    return Program(folder / "program")


def test_the_c_functions_are_those_of_the_list_and_of_the_headers(prefix, exports):
    """A name may join c_symbols.txt, and never leave it."""
    listed = set((HERE / "c_symbols.txt").read_text().split())
    assert {name: version for name, version in exports.items()
            if "idmill::" not in name} == dict.fromkeys(listed, "IDMILL_0")
    headers = "".join(path.read_text() for path in (prefix / "include/idmill").glob("*.h"))
    assert set(re.findall(r"^[a-zA-Z][^(;\n]*\b(idmill_\w+)\(", headers, re.MULTILINE)) == listed


def test_only_what_the_headers_name_is_exported(prefix, exports):
    words = {word for path in (prefix / "include/idmill").rglob("*.hpp")
             for word in re.findall(r"\w+", path.read_text())}
    for name in exports:
        if qualified := re.search(r"idmill::[\w:]+", name):
            assert set(qualified[0].strip(":").split("::")) <= words, name
            assert not re.search(r"::(names|name_of|from_name)<", name)


def test_every_public_function_is_exported(prefix, library, exports):
    """One that lacks IDMILL_API would link from the static library alone."""
    declared = {name for path in (prefix / "include/idmill").glob("*.hpp") for name in re.findall(
        r"^(?!inline|using|static_assert)[A-Za-z[][^(;{=\n]*\b(\w+)\((?:[^;{]|\{\})*;",
        path.read_text(), re.MULTILINE)}
    assert "uuid7" in declared
    exported = {word for name in exports for word in re.findall(r"::(\w+)[(\[]", name)}
    assert declared <= exported


def test_the_soname_and_the_versions(idmill, library, exports):
    assert re.search(r"SONAME +libidmill.so.0\n", Program("objdump")("-p", library))
    version = ctypes.CDLL(str(library)).idmill_version
    version.restype = ctypes.c_char_p
    release = version().decode()
    assert release in idmill("--version")
    assert exports["idmill::uuid7()"] == "IDMILL_CXX_" + release.rsplit(".", 1)[0]


def test_a_program_that_knows_fewer_values_than_the_library(prefix, library, tmp_path):
    include = Path(shutil.copytree(prefix / "include", tmp_path / "include"))
    header = include / "idmill/form.hpp"
    older, changes = re.subn(r"(names<Form> =)[^;]*",
                             r'\1 std::to_array<std::string_view>({"uuid"})', header.read_text())
    assert changes == 1
    header.write_text(older)
    program = build("g++", HERE / "older_program.cpp", include, library, tmp_path)
    assert program.lines() == ["uuid", "unknown", "urn:uuid:00000000-0000-0000-0000-000000000000"]


def test_c_throws_nothing_for_a_bad_id(prefix, library, tmp_path):
    program = build("gcc", HERE / "bad_ids.c", prefix / "include", library, tmp_path)
    result = program.run()
    assert result.stdout.split() == ["2", "2", "2", "2", "2", "7", "7", "13", "thrown"]
