import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect as logged } from "node:util";
import * as idmill from "idmill";

const { encode, IdError, inspect, Masker, parse, timestamp } = idmill;
// The examples of RFC 9562.
const V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
const V1 = "C232AB00-9414-11EC-B3C8-9F6BDECED846";
const V4 = "919108f7-52d1-4320-9bac-f847db4148a8";
const KEY = "5a".repeat(32);

test("every form is the inspector's, and reads back", () => {
  for (const [form, text] of Object.entries(inspect(V7).forms)) {
    assert.equal(encode(V7.toUpperCase(), form), text);
    assert.equal(parse(text, { from: form }), V7);
  }
  assert.throws(() => encode(V7, "base 64"), /not one of uuid, ulid/);
  assert.throws(() => parse(V7, { from: "guid" }), /not one of uuid, ulid/);
});

test("a bad id gives its offset, and what is no text a TypeError", () => {
  for (const read of [parse, timestamp, inspect, (id) => encode(id, "ulid")]) {
    assert.throws(() => read(V7.replace(/f$/, "g")), { name: "IdError", offset: 35 });
    assert.throws(() => read(""), IdError);
    assert.throws(() => read(`${V7}\0`), IdError);
    assert.throws(() => read("\ud800".repeat(100_000)), IdError);
  }
  assert.throws(() => parse(undefined), TypeError);
});

test("a time is a Date, or null", () => {
  for (const id of [V7, V1, encode(V7, "ulid"), encode(V7, "typeid")]) {
    assert.deepEqual(timestamp(id), new Date("2022-02-22T19:22:22Z"));
  }
  assert.equal(timestamp(V4), null);
});

test("every kind that the library makes is made, dated and inspected", () => {
  for (const kind of ["v1", "v6", "ksuid", "objectid", "xid"]) {
    const [id] = idmill.newIds(kind).ids;
    assert.equal(inspect(id).kind, kind);
    assert.equal(timestamp(id).getTime(), inspect(id).unix_ms);
  }
  assert.equal(inspect(175928847299117063n, { flavor: "discord" }).unix_ms, 1462015105796);
  const snowflake = () => idmill.newIds("snowflake", { node: 1, flavor: "twitter" }).ids[0];
  assert.equal(new Set(Array.from({ length: 200 }, snowflake)).size, 200);
});

test("options may be in camel case, dates or bigints, and a wrong one is named", () => {
  assert.equal(inspect(inspect(V7).layouts.dotnet, { fromLayout: "dotnet" }).uuid, V7);
  assert.equal(inspect(1042n).kind, "integer");
  const at = new Date("2020-01-02T03:04:05.678Z");
  assert.deepEqual(timestamp(idmill.newIds("v6", { at }).ids[0]), at);
  assert.throws(() => idmill.newIds("v7", { at: new Date(NaN) }), TypeError);
  assert.throws(() => idmill.newIds("v7", { count: NaN }), { field: "count" });
  assert.throws(() => inspect(V7, { layout: "dotnet" }), { field: "layout" });
});

test("a number that has lost digits is not read as an id", () => {
  assert.equal(inspect(1042).input, "1042");
  assert.throws(() => inspect(2 ** 60), /not an exact integer/);
  assert.throws(() => idmill.sort([1, 2 ** 60]), /not an exact integer/);
});

test("a large input leaves the module working", () => {
  assert.equal(idmill.find(`${"x ".repeat(6_000_000)}${V7}`).ids[0], V7);
  assert.equal(inspect(V7).kind, "v7");
});

test("masking goes there and back, and each context has a map of its own", () => {
  const [orders, users] = [new Masker(KEY, "orders"), new Masker(KEY, "users")];
  assert.equal(orders.unmask(orders.mask(V7)), V7);
  assert.equal(orders.unmaskInteger(orders.mask(2n ** 63n - 1n)), 2n ** 63n - 1n);
  assert.equal(orders.mask(1042), orders.mask(1042n));
  assert.notEqual(users.mask(1042n), orders.mask(1042n));
  assert.throws(() => users.unmaskInteger(orders.mask(1042n)), { code: 13 });
});

test("masking refuses what it cannot map, and never shows the key", () => {
  const masker = new Masker(KEY);
  for (const id of [-1n, 2n ** 63n, 10n ** 31n, V4]) {
    assert.throws(() => masker.mask(id), IdError);
  }
  for (const id of [2 ** 53, 1.5, null]) {
    assert.throws(() => masker.mask(id), TypeError);
  }
  assert.throws(
    () => new Masker(KEY.slice(1)),
    (error) => error instanceof IdError && !logged(error).includes("5a5a"),
  );
  assert(!`${logged(masker)}${JSON.stringify(masker)}`.includes("5a5a"));
});
