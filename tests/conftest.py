import pytest

from support.program import BUILD, Program

pytest_plugins = ["support.servers", "support.server_pooler"]


def pytest_addoption(parser):
    parser.addoption("--first-of-each-file", action="store_true",
                     help="run only the first test function of each file, with all its parameters")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("--first-of-each-file"):
        first = {}
        items[:] = [item for item in items
                    if first.setdefault(item.path, item.originalname) == item.originalname]


@pytest.fixture(scope="session")
def idmill():
    """The command line of the build under test."""
    return Program(BUILD / "bin" / "idmill")


@pytest.fixture(scope="session")
def sanitized():
    """Whether the build has a sanitizer, whose own memory hides the program's."""
    return "IDMILL_SANITIZER" in (BUILD / "CMakeCache.txt").read_text()
