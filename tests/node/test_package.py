"""The npm package in Node, in bundles and in TypeScript."""

import json
import re
import shutil
from pathlib import Path

import pytest

from support.program import ROOT, Program
from support.readme import first_id

HERE = Path(__file__).parent
node, tsc = Program("node"), Program(ROOT / "node_modules" / ".bin" / "tsc")
V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"


def test_the_package_needs_nothing_else_and_has_the_release_s_version(app, idmill):
    manifest = json.loads((app / "node_modules" / "idmill" / "package.json").read_text())
    assert [path.name for path in (app / "node_modules").glob("[!.]*")] == ["idmill"]
    assert not {"preinstall", "install", "postinstall"} & set(manifest["scripts"])
    assert manifest["version"] in idmill("--version").split()


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("*.test.mjs")))
def test_in_node(app, name):
    node("--expose-gc", shutil.copy(HERE / name, app))


def test_the_command_line_accepts_its_ids(app, idmill):
    for call, kind in {"uuid7()": "v7", "uuid4()": "v4", "ulid()": "ulid", "nanoid()": "nanoid",
                       "typeid('user')": "typeid"}.items():
        ids = node("-p", f"[...Array(3000)].map(() => require('idmill').{call}).join('\\n')",
                   cwd=app)
        assert len(set(ids.split())) == 3000
        idmill("validate", "--kind", kind, "--strict", input=ids)


def test_masked_and_public_ids_are_those_of_the_command_line(app, idmill, tmp_path):
    key = tmp_path / "id.key"
    idmill("keygen", key)
    ids = [*idmill("new", "-n", 20).split(), "0", "1042", str(2**63 - 1)]
    masked = node("-e", """const [, key, ...ids] = process.argv;
                           const masker = new (require("idmill").Masker)(key, "zürich");
                           ids.forEach((id) => console.log(masker.mask(id)));""",
                  key.read_text().strip(), *ids, cwd=app)
    assert masked == idmill("mask", "--key-file", key, "--context", "zürich", *ids)
    shown = node("-e", """const [, key, ...ids] = process.argv;
        for (const id of ids) {
          const integer = !id.includes("-");
          console.log(new (require("idmill").PublicId)("cus", key, { integer }).format(id));
        }""", key.read_text().strip(), *ids, cwd=app)
    assert shown == idmill("convert", "--to", "typeid", "--prefix", "cus",
                           input=idmill("mask", "--key-file", key, "--context", "cus", *ids))


def test_a_snapshot_repeats_no_random_bits(app, script, bundled):
    entry = script("snapshot.js", bundled("""
        const { uuid4, uuid7, ulid, nanoid } = require("idmill");
        const make = () => [uuid4(), uuid7().slice(-12), ulid().slice(-16), nanoid()].join(" ");
        try { make(); } catch (error) { console.log(error.message); }
        require("node:v8").startupSnapshot.setDeserializeMainFunction(() => console.log(make()));
        """, "--platform=node"))
    building = node("--snapshot-blob", "app.blob", "--build-snapshot", entry, cwd=app)
    assert building == "" or "after the snapshot is loaded" in building
    runs = [node("--snapshot-blob", "app.blob", cwd=app) for _ in range(2)]
    assert len(set(" ".join(runs).split())) == 8


def test_a_bundle_for_node_works_as_an_es_module(bundled):
    bundle = bundled(f'import {{ inspect }} from "idmill"; console.log(inspect("{V7}").kind);',
                     "--platform=node", "--format=esm")
    assert node("--input-type=module", input=bundle, cwd="/") == "v7\n"


def test_it_works_where_jest_imitates_a_browser(app, bundled):
    """Jest's jsdom requires a package under the condition "browser", and hides two globals."""
    source = """delete globalThis.TextEncoder; delete globalThis.TextDecoder;
                 const { inspect, uuid7 } = require("idmill"); inspect(uuid7()).kind"""
    assert node("-p", source, cwd=app) == "v7\n"
    manifest = json.loads((app / "node_modules" / "idmill" / "package.json").read_text())
    assert manifest["exports"]["."]["browser"] == manifest["main"]
    assert "node:buffer" not in bundled('require("idmill").uuid7();')


def test_a_bundle_holds_only_what_its_program_uses(bundled):
    for names, most in {"uuid7, uuid4, ulid, nanoid, typeid": 61_000, "parse, timestamp": 150_000,
                        "PublicId": 130_000}.items():
        text = f'import {{ {names} }} from "idmill"; console.log({names});'
        assert len(bundled(text, "--minify")) < most, names


def test_the_types_serve_import_and_require(app, script):
    text = """
              import { collision, inspect, Masker, PublicId } from "idmill";
              import { timestamp, uuid7, validate } from "idmill";
              import { frozen } from "idmill/testing";
              const time: Date | null = timestamp(frozen({ seed: 7 }, () => uuid7()));
              const id: bigint = new Masker("").unmaskInteger(inspect("").kind);
              const chance: number = collision({ length: 10, count: 1e6 }).probability;
              const valid: boolean = validate(null);
              const customers = new PublicId("cus", "");
              const orders = new PublicId("ord", "", { integer: true });
              const keys: [string, bigint] = [customers.parse(""), orders.parse("")];
              const shown: `cus_${string}` = customers.format(uuid7());
              // @ts-expect-error
              const mixed: `cus_${string}` = orders.format(1042n);
              // @ts-expect-error
              customers.format(1042n);
              // @ts-expect-error
              uuid7({ at: "today" });"""
    tsc("--noEmit", "--strict", "--module", "node16", "--lib", "es2022",
        *(script(name, text) for name in ("a.mts", "a.cts")), cwd=app, timeout=300)


def examples(page, language):
    """The page's blocks as one program, in which `CODE; // => VALUE` is an assertion."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)
    code = re.sub(r"^(.*); // => (.*)$", r"deepEqual(\1, \2);", "".join(blocks), flags=re.M)
    assert "deepEqual" in code
    return 'import { deepEqual } from "node:assert/strict";\n' + code


@pytest.mark.parametrize("page", ["docs/node.md", "bindings/node/README.md"])
def test_the_examples_run_and_give_what_they_show(script, page):
    node(script("examples.mjs", examples(page, "js")))


def test_the_readmes_line(script, idmill):
    line = "{} console.log({});".format(*first_id("JavaScript"))
    idmill("validate", "--kind", "v7", "--strict", node(script("readme.mjs", line)).strip())


def test_the_example_with_zod_compiles_and_runs(app_with_zod, script):
    tsc("--strict", "--module", "node16", "--target", "es2022", "--skipLibCheck", "--types", "node",
        "--typeRoots", ROOT / "node_modules" / "@types",
        script("service.mts", examples("docs/node.md", "ts")), cwd=app_with_zod, timeout=300)
    node("service.mjs", cwd=app_with_zod, env={"ID_KEY": "5a" * 32})
