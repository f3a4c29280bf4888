"""The package as pip builds it. tests/release installs it."""

import sys
import tarfile

import pytest

from support.program import ROOT, Program

PYTHON = Program(sys.executable)


def make_wheel(source, folder, *settings):
    return PYTHON.run("-m", "build", "--no-isolation", "--wheel", "--outdir", folder, source,
                      *(f"-C{setting}" for setting in settings))


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    PYTHON("-m", "build", "--no-isolation", "--sdist", "--outdir", folder, ROOT)
    return next(folder.glob("*.tar.gz"))


def test_the_sdist_has_the_source_and_names_the_system_packages_that_are_missing(sdist, tmp_path):
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if "/build/" in name or ".so" in name]
    Program("tar")("-xf", sdist, "--strip-components=1", cwd=tmp_path)
    Program("cmake")("-S", tmp_path, "-B", tmp_path / "build", "-DIDMILL_BUILD_PYTHON=ON",
                     "-DIDMILL_INSTALL=OFF")
    made = make_wheel(tmp_path, tmp_path, *(f"cmake.define.CMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                                            for name in ("OpenSSL", "fmt")))
    printed = made.stdout + made.stderr
    assert made.returncode != 0 and "libssl-dev" in printed and "libfmt-dev" in printed
    assert "python3-dev" not in printed


def test_the_stub_matches_the_module(environment, tmp_path):
    PYTHON("-m", "mypy.stubtest", "idmill._native", env={
        **environment, "MYPYPATH": str(ROOT / "bindings" / "python")}, cwd=tmp_path)
