import shutil
from pathlib import Path

import pytest

from support.program import BUILD, ROOT, Program


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was moved afterwards, as an unpacked tarball is."""
    folder = tmp_path_factory.mktemp("installation")
    Program("cmake")("--install", BUILD, "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


@pytest.fixture
def example(tmp_path):
    return Path(shutil.copytree(ROOT / "examples" / "cpp", tmp_path / "example"))
