"""An installation, and each way of building a program against the library, outside the tree."""

import re
import shutil
import subprocess

import pytest

from support.program import ROOT, Program

cmake, git = Program("cmake"), Program("git")


def needed_libraries(program):
    return re.findall(r"NEEDED +(\S+)", Program("objdump")("-p", program))


def assert_example_works(path, idmill):
    v7, ulid, v5 = Program(path).lines()
    assert idmill.lines("convert", ulid, "--to", "uuid") == [v7]
    assert v5 == "2ed6657d-e927-568b-95e1-2665a8aea6a2"


def build_with_cmake(source, *options):
    cmake("-S", source, "-B", source / "build", "-G", "Ninja", *options)
    cmake("--build", source / "build", timeout=800)
    return source / "build"


def test_find_package(idmill, prefix, example):
    with (example / "CMakeLists.txt").open("a") as lists:
        lists.write("add_executable(shared example.cpp)\n"
                    "target_link_libraries(shared PRIVATE idmill::shared)\n")
    build = build_with_cmake(example, f"-DCMAKE_PREFIX_PATH={prefix}")
    for name in ("example", "shared"):
        assert_example_works(build / name, idmill)
        assert ("libidmill.so.0" in needed_libraries(build / name)) == (name == "shared")


def test_pkg_config(idmill, prefix, example):
    (folder,) = prefix.rglob("pkgconfig")

    def flags(*arguments):
        return Program("pkg-config")(*arguments, env={"PKG_CONFIG_PATH": str(folder)}).split()

    Program("g++")("-std=c++20", "-c", "example.cpp", *flags("--cflags", "idmill"), cwd=example)
    for name in ("idmill", "idmill-shared"):
        Program("g++")("example.o", *flags("--libs", name), f"-Wl,-rpath,{folder.parent}",
                       "-o", name, cwd=example)
        assert_example_works(example / name, idmill)
        assert ("libidmill.so.0" in needed_libraries(example / name)) == (name == "idmill-shared")
    # Every object of the archive, so that each client library must be named.
    Program("g++")("example.o", "-Wl,--whole-archive", folder.parent / "libidmill_db.a",
                   "-Wl,--no-whole-archive", *flags("--libs", "idmill-db"), cwd=example)


def test_fetch_content_builds_the_library_alone(idmill, example, tmp_path):
    """The one test that compiles the library again, so it also tries BUILD_SHARED_LIBS."""
    source = tmp_path / "idmill"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", "build", "node_modules"))
    git("init", "--initial-branch=main", cwd=source)
    git("add", ".", cwd=source)
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false",
        "commit", "-m", "test", cwd=source)
    build = build_with_cmake(example, f"-DIDMILL_GIT_URL={source.as_uri()}",
                             "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
                             "-DBUILD_SHARED_LIBS=ON",
                             *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                               for name in ("nlohmann_json", "fmt")))
    assert "libidmill.so.0" in needed_libraries(build / "example")
    assert_example_works(build / "example", idmill)
    assert not {"tests", "apps"} & {path.name for path in (build / "_deps/idmill-build").iterdir()}


def test_inlined_text_is_right_when_compiled_for_this_cpu(prefix, tmp_path):
    (library,) = prefix.rglob("libidmill.a")
    Program("g++")("-std=c++20", "-O2", "-march=native", "-Wall", "-Wextra", "-Werror", "-I",
                   prefix / "include", ROOT / "tests/package/inlined_text.cpp", library, "-lcrypto",
                   "-o", tmp_path / "program")
    Program(tmp_path / "program")()


def test_the_umbrella_header_includes_every_other(prefix):
    headers = prefix / "include" / "idmill"
    umbrella = (headers / "idmill.hpp").read_text()
    assert [h.name for h in headers.glob("*.hpp") if f"idmill/{h.name}" not in umbrella] == [
        "idmill.hpp"]


@pytest.mark.parametrize("literal, compiles", [
    ('"0193a5c2-7e10-7abc-9def-0123456789ab"_uuid', True),
    ('"0193a5c2-7e10-7abc-9def-0123456789ag"_uuid', False),
    ('"81JEJW4ZGGFAY9VVR14D2PF2DB"_ulid', False)])
def test_a_bad_literal_does_not_compile(prefix, literal, compiles):
    program = f"#include <idmill/ulid.hpp>\nusing namespace idmill::literals; auto id = {literal};"
    result = Program("g++").run("-std=c++20", "-fsyntax-only", "-I", prefix / "include", "-xc++",
                                "-", input=program)
    assert (result.returncode == 0) == compiles, result.stderr


def test_the_man_page_renders_without_warnings(idmill, prefix):
    result = Program("man").run("--warnings", "-l", prefix / "share/man/man1/idmill.1",
                                env={"MANWIDTH": "200", "LC_ALL": "C.UTF-8"})
    assert result.stderr == ""
    assert "idmill convert [ID...] --to FORM" in result.stdout
    assert "idmill db audit" in result.stdout
    assert result.stdout.splitlines()[-1].split()[:2] == idmill("--version").split()[:2]


COMPLETIONS = [("idmill con", ["convert"]), ("idmill new ul", ["ulid"]),
               ("idmill convert --to base6", ["base64", "base64url"]),
               ("idmill validate --str", ["--strict"]), ("idmill db au", ["audit"]),
               ("idmill db audit --fail-on w", ["warning"])]


@pytest.mark.parametrize("line, offered", COMPLETIONS)
def test_bash_completes(prefix, line, offered):
    script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _idmill; '
              'echo "${COMPREPLY[@]}"')
    assert Program("bash")("-c", script, prefix / "share/bash-completion/completions/idmill",
                           *line.split()).split() == offered


@pytest.mark.parametrize("line, offered", COMPLETIONS)
def test_fish_completes(prefix, line, offered):
    lines = Program("fish").lines("--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                                  prefix / "share/fish/vendor_completions.d/idmill.fish", line)
    assert [text.split("\t")[0] for text in lines] == offered


@pytest.mark.parametrize("line, offered", COMPLETIONS)
def test_zsh_completes(prefix, line, offered):
    script = r"""
        zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD"
        zpty -w shell 'idmill() { print -r -- "<${@[-1]}>" }'
        zpty -w shell "$2"$'\t'; zpty -w shell exit; zpty -r shell"""
    shown = subprocess.run(["zsh", "-fc", script, "-", prefix / "share/zsh/vendor-completions",
                            line], capture_output=True, text=True, timeout=120).stdout
    assert f"<{offered[0]}>" in shown
