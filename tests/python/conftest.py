"""Run these with `scripts/python -m pytest tests/python`. They import the build's package."""

import os
import sys
from pathlib import Path

import pytest

from support.program import BUILD, Program

FOLDERS = [str(BUILD / "python"), str(Path(__file__).parent)]
sys.path[:0] = FOLDERS


@pytest.fixture(scope="session")
def command():
    return Program(BUILD / "bin" / "idmill")


@pytest.fixture(scope="session")
def environment():
    """For another process that is to import the package."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join(FOLDERS)}


@pytest.fixture(scope="session")
def python(environment):
    """Runs source code in a new interpreter, and returns what it prints."""
    return lambda source, **options: Program(sys.executable)(
        "-c", source, env=environment, **options)
