// Times idmill beside its peers, and prints Markdown. scripts/bench installs them and runs it.
// Contenders take turns, and each keeps its best round, so a busy machine affects them alike.

import crypto from "node:crypto";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import * as idmill from "idmill";
import { nanoid } from "nanoid";
import { monotonicFactory } from "ulid";
import * as uuid from "uuid";
import { uuidv7 } from "uuidv7";

const ROUNDS = 60;
const ROUND_MS = 4;
const SLOW_CALLS = 100;
const SLOW_TURNS = 5;

const COMPARISONS = [
  { ours: "uuid7", peer: "uuidv7", make: uuidv7 },
  { ours: "uuid7", peer: "Node's `randomUUIDv7`", make: crypto.randomUUIDv7 },
  { ours: "uuid7", peer: "uuid's `v7`", make: uuid.v7 },
  { ours: "uuid4", peer: "Node's `randomUUID`", make: crypto.randomUUID },
  { ours: "ulid", peer: "ulid, monotonic", make: monotonicFactory() },
  { ours: "nanoid", peer: "nanoid", make: nanoid },
].filter(({ make }) => make);

const makers = new Set(COMPARISONS.flatMap(({ ours, make }) => [idmill[ours], make]));

/** Each maker has a loop of its own, which the compiler can fit to it as in a real program. */
function loopOf(make, index) {
  const source = `// ${index}
    const start = performance.now();
    for (let i = 0; i < count; i++) kept[i & 63] = make();
    return ((performance.now() - start) * 1e6) / count;`;
  return new Function("make", "kept", "count", source).bind(null, make, new Array(64));
}

function nanosecondsInALoop(makers) {
  const loops = new Map([...makers].map((make, index) => [make, loopOf(make, index)]));
  const best = new Map([...loops].map(([make, loop]) => [make, loop(20_000)]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [make, loop] of loops) {
      const count = Math.ceil((ROUND_MS * 1e6) / best.get(make));
      best.set(make, Math.min(best.get(make), loop(count)));
    }
  }
  return best;
}

/** The median of one call in each millisecond, at best over several turns. */
function nanosecondsAlone() {
  const median = (make) => {
    const times = Array.from({ length: SLOW_CALLS }, () => {
      for (const now = Date.now(); Date.now() === now;);
      const start = process.hrtime.bigint();
      make();
      return Number(process.hrtime.bigint() - start);
    });
    return times.sort((a, b) => a - b)[SLOW_CALLS / 2];
  };
  const timed = COMPARISONS.filter(({ ours }) => ours === "uuid7" || ours === "ulid");
  const best = new Map(
    timed.flatMap(({ ours, make }) => [idmill[ours], make]).map((make) => [make, Infinity]),
  );
  for (let turn = 0; turn < SLOW_TURNS; turn++) {
    best.forEach((least, make) => best.set(make, Math.min(least, median(make))));
  }
  return best;
}

const [looped, alone] = [nanosecondsInALoop(makers), nanosecondsAlone()];
const whole = (number) => Math.round(number).toLocaleString("en");

console.log(
  `| Node ${process.versions.node}, nanoseconds | Against | idmill | Peer | Rare calls: idmill | Peer |`,
);
console.log("|---|---|--:|--:|--:|--:|");
for (const { ours, peer, make } of COMPARISONS) {
  const cells = [
    `\`${ours}()\``,
    peer,
    ...[idmill[ours], make].map((each) => whole(looped.get(each))),
    ...[idmill[ours], make].map((each) => (alone.has(each) ? whole(alone.get(each)) : "")),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

// A walk's length differs from id to id, so each call takes the next of many.
const masker = new idmill.Masker("5a".repeat(32));
const keys = Array.from({ length: 256 }, () => idmill.uuid7());
const inTurn = (method, ids, turn = 0) => [method, () => masker[method](ids[turn++ % ids.length])];
const maskings = [
  inTurn("mask", keys),
  inTurn(
    "unmask",
    keys.map((key) => masker.mask(key)),
  ),
  inTurn(
    "unmaskInteger",
    keys.map((_, number) => masker.mask(number)),
  ),
];
const masked = nanosecondsInALoop(maskings.map(([, call]) => call));
const times = maskings.map(
  ([name, call]) => `\`${name}\` ${(masked.get(call) / 1000).toFixed(0)} µs`,
);
console.log(`\nMasking is slower: ${times.join(", ")}.`);

console.log("\n| A browser's bundle with | Minified, KB | With gzip |\n|---|--:|--:|");
for (const name of ["uuid7", "parse", "validate"]) {
  const { outputFiles } = buildSync({
    stdin: { contents: `export { ${name} } from "idmill";`, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  const bytes = outputFiles[0].contents;
  const sizes = [bytes, gzipSync(bytes)].map(({ length }) => whole(length / 1000));
  console.log(`| \`${name}\` | ${sizes.join(" | ")} |`);
}
