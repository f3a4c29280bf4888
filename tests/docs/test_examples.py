"""Runs the examples in the README and the docs.

A `cpp` block is a program, or statements that get a `main` around them. In a `console` block each
`$` line is run, and must print the lines under it, where a line `…` stands for any. The comments
`<!-- output varies -->` and `<!-- exits 1 -->` before a block say what else to expect.
"""

import os
import re
import subprocess

import pytest

from support.program import BUILD, ROOT, Program
from support.readme import V7, first_id

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    """Each block's preceding comments and its text."""
    return re.findall(rf"((?:<!--.*-->\n+)*)```{language}\n((?s:.*?))```", page.read_text())


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)],
                                   ids=lambda page: page.name)


def matches(shown, printed):
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "…" else re.escape(line.rstrip()) + r" *\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, printed)


@pages_with("console")
def test_commands_print_what_the_page_shows(page, tmp_path):
    environment = {**os.environ, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
    for comments, block in blocks(page, "console"):
        statuses = [0]
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            result = subprocess.run(["bash", "-c", command], cwd=tmp_path, env=environment,
                                    input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                    text=True)
            statuses.append(result.returncode)
            assert "output varies" in comments or matches(shown, result.stdout), (
                f"$ {command}\n{result.stdout}")
        assert max(map(abs, statuses)) == ("exits 1" in comments), block


def as_function(block, name):
    """The block as `name::main`, so that all examples are compiled at once."""
    body = re.sub(r"^#include.*\n", "", block, flags=re.M)
    if "int main(" not in body:
        body = f"int main() {{\n{body}}}\n"
    return f"namespace {name} {{\n{body.replace('int main()', 'void main()')}}}\n"


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """One program, which runs the C++ examples of the page that its argument names."""
    texts = [(page.name, block) for page in PAGES for _, block in blocks(page, "cpp")]
    include, expression = first_id("C++")
    texts.append(("README.md", f"{include}\n#include <iostream>\nstd::cout << {expression};\n"))
    includes = {line for _, text in texts for line in re.findall(r"^#include.*", text, re.M)}
    source = "\n".join([
        "#include <cassert>", *sorted(includes),
        *(as_function(text, f"example{i}") for i, (_, text) in enumerate(texts)),
        "int main(int, char** argv) { const std::string page = argv[1];",
        *(f'if (page == "{name}") example{i}::main();' for i, (name, _) in enumerate(texts)), "}"])
    folder = tmp_path_factory.mktemp("examples")
    (folder / "examples.cpp").write_text(source)
    Program("g++")("-std=c++20", "-I", ROOT / "include", "examples.cpp",
                   BUILD / "src/db/libidmill_db.a", BUILD / "src/libidmill.a",
                   "-lssl", "-lcrypto", "-lsqlite3", "-lpq", "-lmariadb", cwd=folder)
    return Program(folder / "a.out")


@pages_with("cpp")
def test_programs_compile_and_run(examples, page, tmp_path):
    result = examples.run(page.name, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_the_readmes_line(examples):
    assert re.fullmatch(V7, examples("README.md"))


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
