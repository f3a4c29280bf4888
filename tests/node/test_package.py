"""The npm package, packed and installed outside the checkout as a user would."""

import json
import re
import shutil
from pathlib import Path

import pytest

from support.program import ROOT, Program

HERE = Path(__file__).parent
TOOLS = ROOT / "node_modules" / ".bin"
node, npm = Program("node"), Program("npm")
V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    tarball = npm("pack", "--silent", "--pack-destination", folder, cwd=ROOT / "bindings" / "node",
                  timeout=1800).strip()
    (folder / "package.json").write_text("{}")
    npm("install", "--offline", "--no-audit", "--no-fund", f"./{tarball}", cwd=folder)
    return folder


def script(app, name, text):
    (app / name).write_text(text)
    return app / name


def bundled(app, text, *options):
    esbuild = Program(TOOLS / "esbuild")
    return esbuild("--bundle", "--log-level=error", *options, input=text, cwd=app)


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


def test_masked_ids_are_those_of_the_command_line(app, idmill, tmp_path):
    key = tmp_path / "id.key"
    idmill("keygen", key)
    ids = [*idmill("new", "-n", 20).split(), "0", "1042", str(2**63 - 1)]
    masked = node("-e", """const [, key, ...ids] = process.argv;
                           const masker = new (require("idmill").Masker)(key, "zürich");
                           ids.forEach((id) => console.log(masker.mask(id)));""",
                  key.read_text().strip(), *ids, cwd=app)
    assert masked == idmill("mask", "--key-file", key, "--context", "zürich", *ids)


def test_a_snapshot_repeats_no_random_bits(app):
    entry = script(app, "snapshot.js", bundled(app, """
        const { uuid4, uuid7, ulid, nanoid } = require("idmill");
        const make = () => [uuid4(), uuid7().slice(-12), ulid().slice(-16), nanoid()].join(" ");
        try { make(); } catch (error) { console.log(error.message); }
        require("node:v8").startupSnapshot.setDeserializeMainFunction(() => console.log(make()));
        """, "--platform=node"))
    building = node("--snapshot-blob", "app.blob", "--build-snapshot", entry, cwd=app)
    assert building == "" or "after the snapshot is loaded" in building
    runs = [node("--snapshot-blob", "app.blob", cwd=app) for _ in range(2)]
    assert len(set(" ".join(runs).split())) == 8


def test_a_bundle_for_node_works_as_an_es_module(app):
    bundle = bundled(app, f'import {{ inspect }} from "idmill"; console.log(inspect("{V7}").kind);',
                     "--platform=node", "--format=esm")
    assert node("--input-type=module", input=bundle, cwd="/") == "v7\n"


def test_it_works_where_jest_imitates_a_browser(app):
    """Jest's jsdom requires a package under the condition "browser", and hides two globals."""
    source = """delete globalThis.TextEncoder; delete globalThis.TextDecoder;
                 const { inspect, uuid7 } = require("idmill"); inspect(uuid7()).kind"""
    assert node("-p", source, cwd=app) == "v7\n"
    manifest = json.loads((app / "node_modules" / "idmill" / "package.json").read_text())
    assert manifest["exports"]["."]["browser"]["default"] == manifest["main"]
    assert "node:buffer" not in bundled(app, 'require("idmill").uuid7();')


def test_a_browser_bundle_that_only_makes_ids_has_no_inspector(app):
    making = bundled(app, 'import { uuid7 } from "idmill"; console.log(uuid7());', "--minify")
    assert len(making) < 300_000


def test_a_bundle_runs_in_a_browser(app, tmp_path):
    script(app, "bundle.js", bundled(app, """
        import * as idmill from "idmill";
        const ids = [idmill.uuid7(), idmill.uuid4(), idmill.ulid(), idmill.nanoid()];
        const found = ids.map((id) => idmill.inspect(id).kind);
        try { idmill.newIds("v5", { namespace: "dns", name: "a" }); } catch (e) { found.push(e); }
        document.body.textContent = [...found, "Masker" in idmill, idmill.advise().engine].join();
        """))
    page = script(app, "page.html", '<body><script src="bundle.js"></script>')
    shown = Program("chromium")("--headless", "--no-sandbox", f"--user-data-dir={tmp_path}",
                                "--dump-dom", page.as_uri(), timeout=300)
    assert re.search("v7,v4,ulid,nanoid,Error: .* need node:crypto, .*,false,postgresql", shown)


def test_the_types_serve_import_and_require(app):
    text = """import { collision, inspect, Masker, timestamp, uuid7 } from "idmill";
              const time: Date | null = timestamp(uuid7({ at: new Date() }));
              const id: bigint = new Masker("").unmaskInteger(inspect("").kind);
              const chance: number = collision({ length: 10, count: 1e6 }).probability;
              // @ts-expect-error
              uuid7({ at: "today" });"""
    Program(TOOLS / "tsc")("--noEmit", "--strict", "--module", "node16", "--lib", "es2022",
                           *(script(app, name, text) for name in ("a.mts", "a.cts")), cwd=app)


@pytest.mark.parametrize("page", ["docs/node.md", "bindings/node/README.md"])
def test_the_examples_run_and_give_what_they_show(app, page):
    """`CODE; // => VALUE` is an assertion."""
    blocks = re.findall(r"```js\n(.*?)```", (ROOT / page).read_text(), re.S)
    code = re.sub(r"^(.*); // => (.*)$", r"deepEqual(\1, \2);", "".join(blocks), flags=re.M)
    assert "deepEqual" in code
    node(script(app, "examples.mjs", 'import { deepEqual } from "node:assert/strict";\n' + code))
