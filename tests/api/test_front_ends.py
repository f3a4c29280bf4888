"""Each case of cases.json gives the same JSON through every front end.

A case has an operation, its request, and the part of the reply that is known beforehand. A reply
with a `code` is an error. The WebAssembly module refuses a case that `reads_tables`.
"""

import ctypes
import json
from pathlib import Path

import pytest

from support.program import BUILD, ROOT, Program

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cases.json").read_text(encoding="utf-8"))
POSITIONALS = {"new": ["kind"], "range": ["since", "until"], "volume": ["sightings"]}
READ_TEXT = {"find", "scan", "stamp"}

each_case = pytest.mark.parametrize(
    "case", CASES, ids=[f"{i}-{case['operation']}" for i, case in enumerate(CASES)])


def call(case):
    library = ctypes.CDLL(str(BUILD / "src" / "libidmill.so"))
    request = json.dumps(case["request"]).encode()
    reply = ctypes.c_char_p()
    status = library.idmill_call(case["operation"].encode(), request,
                                 ctypes.c_size_t(len(request)), ctypes.byref(reply))
    answer = json.loads(reply.value)
    library.idmill_free(reply)
    assert status == answer.get("code", 0)
    return answer


def run_command(idmill, case, folder):
    operation, request = case["operation"], dict(case["request"])
    text = request.pop("input") if operation in READ_TEXT else ""
    if "key" in request:
        request["key_file"] = folder / "id.key"
        request["key_file"].write_text(request.pop("key"))

    def values(name):
        value = request.pop(name, [])
        return value if isinstance(value, list) else [value]

    positionals = [value for name in POSITIONALS.get(operation, ["input"])
                   for value in values(name)]
    options = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
               for name in list(request) for value in values(name) if value is not False]
    return idmill.run(operation, "--json", *options, "--", *positionals, input=text)


def rounded(value):
    """The module's mathematics is another C library's, so its last digits differ, and JavaScript
    has only doubles. Whole numbers up to a time in milliseconds must match exactly."""
    def number(text):
        exact = float(text)
        return exact if exact.is_integer() and abs(exact) <= 2**48 else float(f"{exact:.10g}")

    return json.loads(json.dumps(value), parse_float=number, parse_int=number)


@pytest.fixture(scope="module")
def package_replies():
    Program(ROOT / "scripts" / "node")(timeout=1800)
    return json.loads(Program("node")(HERE / "ask_package.mjs", input=json.dumps(CASES)))


@each_case
def test_idmill_call_gives_the_known_reply(case):
    reply = call(case)
    assert ("error" in reply) == ("code" in case["reply"]), reply
    assert rounded({name: reply[name] for name in case["reply"]}) == rounded(case["reply"])


@each_case
def test_the_command_agrees(idmill, case, tmp_path):
    reply, result = call(case), run_command(idmill, case, tmp_path)
    if "error" in reply:
        assert (result.returncode != 0, result.stdout) == (True, "")
        assert reply["reason"].replace("--", "") in result.stderr.replace("--", "")
    else:
        assert json.loads(result.stdout) == reply


@each_case
def test_the_npm_package_agrees(package_replies, case):
    reply = call(case)
    reply.pop("error", None)
    if case.get("reads_tables"):
        assert "reads no tables" in package_replies[CASES.index(case)]["reason"]
    else:
        assert rounded(package_replies[CASES.index(case)]) == rounded(reply)


def test_every_operation_has_a_case():
    known = call({"operation": "?", "request": {}})["reason"].partition("one of ")[2].split(", ")
    assert set(known) == {case["operation"] for case in CASES}
