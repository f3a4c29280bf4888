"""idmill reads the ids that other software makes, and that software reads idmill's."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support.program import BUILD, Program

NOON = 1704110400123


@pytest.fixture(scope="module")
def node():
    """Evaluates a JavaScript expression over `ids`, with npm's packages at hand."""
    folder = BUILD / "npm"
    folder.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("package.json"), folder)
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--prefer-offline",
                    "--ignore-scripts"], cwd=folder, check=True)

    def evaluate(expression, ids=()):
        script = f"""
            import * as uuid from "uuid"; import * as ulid from "ulid";
            import {{ nanoid, urlAlphabet }} from "nanoid";
            import {{ TypeID, typeid }} from "typeid-js";
            import {{ ObjectId }} from "bson"; import KSUID from "ksuid"; import cuid from "cuid";
            import {{ createId }} from "@paralleldrive/cuid2";
            import {{ DiscordSnowflake, TwitterSnowflake }} from "@sapphire/snowflake";
            const ids = {json.dumps(ids)};
            const many = (make) => Array.from({{ length: 200 }}, make);
            console.log(JSON.stringify({expression}));"""
        return json.loads(Program("node")("--input-type=module", input=script, cwd=folder))

    return evaluate


def inspect(idmill, ids):
    return [json.loads(line) for line in idmill.lines("inspect", "--json", input="\n".join(ids))]


@pytest.mark.parametrize("kind, call, unix_ms", [
    ("v1", f"uuid.v1({{ msecs: {NOON} }})", NOON),
    ("v4", "uuid.v4()", None),
    ("v6", f"uuid.v6({{ msecs: {NOON} }})", NOON),
    ("v7", f"uuid.v7({{ msecs: {NOON} }})", NOON),
    ("ulid", f"ulid.ulid({NOON})", NOON),
    ("typeid", f"TypeID.fromUUID('user', uuid.v7({{ msecs: {NOON} }})).toString()", NOON),
    ("nanoid", "nanoid()", None)])
def test_reads_what_npm_packages_make(idmill, node, kind, call, unix_ms):
    ids = node(f"many(() => {call})")
    idmill("validate", "--strict", "--kind", kind, input="\n".join(ids))
    assert {(seen["kind"], seen["unix_ms"]) for seen in inspect(idmill, ids)} == {(kind, unix_ms)}


@pytest.mark.parametrize("arguments, check, expected", [
    ("v1", "uuid.version(id)", 1),
    ("v4", "uuid.version(id)", 4),
    ("v6", "uuid.version(id)", 6),
    ("v7", "uuid.version(id)", 7),
    ("sqlserver", "uuid.version(id)", 8),
    (f"ulid --at {NOON}", "ulid.isValid(id) && ulid.decodeTime(id)", NOON),
    ("typeid --prefix a_b", "uuid.version(TypeID.fromString(id, 'a_b').toUUID())", 7),
    ("nanoid", "[...id].filter((c) => urlAlphabet.includes(c)).length", 21)])
def test_npm_packages_accept_ours(idmill, node, arguments, check, expected):
    ids = idmill.lines("new", *arguments.split(), "-n", 200)
    assert node(f"ids.map((id) => {check})", ids) == [expected] * 200


@pytest.mark.parametrize("kind, options, call", [
    ("ulid", "--to uuid", "ulid.ulidToUUID(id).toLowerCase()"),
    ("v1", "--to uuid --to-version 6", "uuid.v1ToV6(id)"),
    ("v7", "--to typeid --prefix user", "TypeID.fromUUID('user', id).toString()"),
    ("v4", "--to base64url", "Buffer.from(uuid.parse(id)).toString('base64url')")])
def test_conversions_agree_with_npm_packages(idmill, node, kind, options, call):
    ids = idmill.lines("new", kind, "-n", 200)
    assert idmill.lines("convert", *options.split(), *ids) == node(f"ids.map((id) => {call})", ids)


def test_agrees_with_util_linux(idmill):
    uuidgen, uuidparse = Program("uuidgen"), Program("uuidparse")
    theirs = uuidgen.lines("--time") + uuidgen.lines("--random")
    assert [seen["kind"] for seen in inspect(idmill, theirs)] == ["v1", "v4"]
    name = ["--namespace", "@url", "--name", "https://example.com/é"]
    assert idmill("new", "v3", *name) == uuidgen("--md5", *name)
    assert idmill("new", "v5", *name) == uuidgen("--sha1", *name)
    ours = idmill("new", "v1", "--at", NOON)
    assert uuidparse("-rn", "-o", "VARIANT,TYPE,TIME", input=ours, env={"TZ": "UTC"}).startswith(
        r"DCE time-based 2024-01-01\x2012:00:00,123")


def test_converts_what_it_finds_in_postgresqls_json(idmill, postgresql):
    texts, documents = zip(*postgresql.rows(
        "SELECT id::text, json_build_object('id', uuid_send(id))::text FROM "
        "(SELECT gen_random_uuid() FROM generate_series(1, 20)) AS t (id)"))
    found = idmill("find", input="\n".join(documents))
    assert idmill.lines("convert", "--to", "uuid", input=found) == list(texts)


def test_agrees_with_postgresql(idmill, postgresql):
    theirs = postgresql.rows("SELECT id::text, uuid_send(id)::text FROM "
                             "(SELECT gen_random_uuid() FROM generate_series(1, 200)) AS t (id)")
    texts, byteas = zip(*theirs)
    idmill("validate", "--strict", "--kind", "v4", *texts)
    assert idmill.lines("convert", "--to", "uuid", *byteas) == list(texts)
    ours = idmill.lines("new", "-n", 2000)
    for form in ("uuid", "hex", "braced"):
        written = idmill.lines("convert", "--to", form, input="\n".join(reversed(ours)))
        assert postgresql.column("SELECT id::uuid::text FROM unnest(%s::text[]) AS id "
                                 "ORDER BY id::uuid", [written]) == ours


@pytest.mark.parametrize("named, call, unix_ms", [
    ("--kind=ksuid", f"KSUID.randomSync({NOON}).string", NOON - 123),
    ("--kind=objectid", f"new ObjectId(ObjectId.generate({NOON // 1000}))", NOON - 123),
    ("--kind=cuid", f"(Date.prototype.getTime = () => {NOON}, cuid())", NOON),
    ("--kind=cuid2", "createId()", None),
    ("--flavor=discord", f"String(DiscordSnowflake.generate({{ timestamp: {NOON} }}))", NOON),
    ("--flavor=twitter", f"String(TwitterSnowflake.generate({{ timestamp: {NOON} }}))", NOON),
])
def test_idmill_reads_other_families(idmill, node, named, call, unix_ms):
    ids = node(f"many(() => {call})")
    rows = map(json.loads, idmill.lines("inspect", "--json", named, *ids))
    assert [(row["text"], row["unix_ms"]) for row in rows] == [(id, unix_ms) for id in ids]
    assert idmill.lines("find", named, input=" ".join(ids)) == ids


@pytest.mark.parametrize("kind, time_of", [
    ("ksuid", "KSUID.parse(id).date"), ("objectid", "new ObjectId(id).getTimestamp()")])
def test_other_families_read_idmill(idmill, node, kind, time_of):
    ids = idmill.lines("new", kind, "-n", 200, "--at", NOON)
    assert set(node(f"ids.map((id) => {time_of}.getTime())", ids)) == {NOON - 123}


def test_a_snowflake_has_its_node_where_its_flavor_puts_it(idmill, node):
    ids = idmill.lines("new", "snowflake", "--flavor", "discord", "--node", 3 * 32 + 5)
    parts = "(({ workerId, processId }) => `${workerId} ${processId}`)"
    assert node(f"{parts}(DiscordSnowflake.deconstruct(ids[0]))", ids) == "3 5"
