"""Each wheel is installed in a new environment of its Python, with no compiler on the path."""

import os
import re
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from release.downloads import FOLDER, VERSION, assert_is_v7, check_command, download
from support.program import ROOT, Program
from support.server_process import MysqlProcess
from support.servers import MysqlDatabase

PYTHONS = ["3.10", "3.11", "3.12", "3.13", "3.14", "3.14t"]
NEWEST = "3.14"
LONG = "IDMILL_LONG_TESTS" in os.environ


def wheel_for(version):
    return download(f"idmill-{{}}-*-cp{version.replace('.', '')}-*.whl")


def pip_install(version, folder, *arguments, **options):
    base = Program(ROOT / f"build/pythons/python-{version}/bin/python")
    if not folder.exists():
        base("-m", "venv", "--without-pip", folder)
    base("-m", "pip", "--python", folder / "bin/python", "install", "--no-compile", *arguments,
         timeout=3600, **options)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Gives the environment of a version, in which pip chose among all the wheels."""
    parent = tmp_path_factory.mktemp("environments")

    def environment(version):
        if not (parent / version).exists():
            pip_install(version, parent / version, "--no-index", "--only-binary=:all:",
                        "--find-links", FOLDER, "idmill", env={"PATH": ""})
        return parent / version

    return environment


def check_installation(folder, tmp_path):
    alone = {"PATH": str(folder / "bin")}
    check_command(folder / "bin/idmill", tmp_path, env=alone)
    assert_is_v7(Program(folder / "bin/python")("-c", f"""if True:
        import idmill, importlib.metadata, importlib.resources
        assert idmill.inspect(idmill.ulid())["kind"] == "ulid"
        assert importlib.metadata.version("idmill") == idmill.__version__ == "{VERSION}"
        (plugin,) = importlib.metadata.entry_points(group="pytest11")
        assert plugin.value == "idmill._pytest_plugin"
        for name in ("py.typed", "_native.pyi", "django/_fields.py", "sqlalchemy/_types.py"):
            assert (importlib.resources.files("idmill") / name).is_file()
        print(idmill.uuid7())""", env=alone, cwd=tmp_path))
    cut_short = subprocess.run(f"'{folder}/bin/idmill' new -n 1e9 | head -1", shell=True,
                               capture_output=True, text=True, timeout=120)
    assert (len(cut_short.stdout), cut_short.stderr) == (37, "")


@pytest.mark.parametrize("version", PYTHONS)
def test_a_wheel_installs_and_runs(installed, version, tmp_path):
    check_installation(installed(version), tmp_path)


@pytest.mark.parametrize("version", PYTHONS if LONG else [NEWEST])
def test_the_module_s_own_tests_pass_on_a_wheel(installed, version):
    folder = installed(version)
    pins = (ROOT / "tests/python/requirements.txt").read_text()
    pip_install(version, folder, *re.findall(r"^(?:pytest|gunicorn)==.*", pins, re.M))
    result = Program(folder / "bin/python").run(
        "-m", "pytest", "-q", *(f"test_{name}.py" for name in ("ids", "operations", "guarantees")),
        env={"IDMILL_BUILD": str(folder)}, cwd=ROOT / "tests/python", timeout=1800)
    assert result.returncode == 0, result.stdout


def test_auditwheel_agrees_with_the_tag():
    """It wrote the tag of each wheel before it added the libraries. This reads one afresh."""
    wheel = wheel_for(NEWEST)
    shown = Program(ROOT / "build/wheel-tools/bin/auditwheel")("show", wheel)
    tag = re.search(r'platform\s+tag:\s+"(\w+)"', shown)[1]
    assert tag.startswith("manylinux_") and tag in wheel.name
    assert len({wheel_for(version).name.rpartition("-")[2] for version in PYTHONS}) == 1


def test_a_wheel_has_the_licences_of_its_libraries():
    with zipfile.ZipFile(wheel_for(NEWEST)) as wheel:
        licensed = {Path(name).parent.name for name in wheel.namelist() if "/licenses/" in name}
    assert {"libpq5", "libmariadb3", "libssl3", "libsqlite3-0"} <= licensed


def test_a_wheel_logs_in_to_mysql_8_with_its_own_libraries(installed):
    """MySQL 8's way to log in is a plugin, which the client loads only when it meets the server."""
    folder = installed(NEWEST)
    program = Path(os.environ["IDMILL_TEST_MYSQL_PREFIX"], "bin/mysqld")
    with closing(MysqlProcess(program=program)) as server:
        server.install()
        server.start()
        database = MysqlDatabase.fresh(server.url)
        database.execute("CREATE TABLE orders (id bigint AUTO_INCREMENT PRIMARY KEY)")
        result = Program(folder / "bin/idmill").run("db", "audit", database.url,
                                                    env={"LD_DEBUG": "libs"})
        database.drop()
    assert result.returncode == 0, result.stdout
    after_python = result.stderr.partition("transferring control: idmill\n")[2]
    loaded = re.findall(r"calling init: (\S+)", after_python)
    assert any(path.endswith("caching_sha2_password.so") for path in loaded)
    everywhere = r"/(ld-linux.*|lib(c|m|z|resolv|gcc_s|stdc\+\+)\.so[.\d]*)$"
    assert [path for path in loaded
            if not path.startswith(str(folder)) and not re.search(everywhere, path)] == []


@pytest.mark.skipif(not LONG, reason="compiles the whole project")
@pytest.mark.parametrize("source", ["sdist", "git"])
def test_pip_builds_it_from_source(source, tmp_path):
    pip_install(NEWEST, tmp_path / "venv",
                download("idmill-{}.tar.gz") if source == "sdist" else f"git+{ROOT.as_uri()}")
    check_installation(tmp_path / "venv", tmp_path)
