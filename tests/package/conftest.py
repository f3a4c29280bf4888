import shutil
from pathlib import Path

import pytest

from support.program import BUILD, ROOT, Program


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    Program("cpack")("-B", folder, cwd=BUILD, timeout=600)
    return folder


@pytest.fixture(scope="session")
def prefix(packages, tmp_path_factory):
    """The tarball, unpacked where no build has been."""
    folder = tmp_path_factory.mktemp("unpacked")
    (tarball,) = packages.glob("*.tar.gz")
    Program("tar")("-xf", tarball, "--strip-components=1", cwd=folder)
    return folder


@pytest.fixture
def example(tmp_path):
    return Path(shutil.copytree(ROOT / "examples" / "cpp", tmp_path / "example"))
