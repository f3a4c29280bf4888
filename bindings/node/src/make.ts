import { requireOptions, requireString, requireTime } from "./arguments";
import { core, batchFrom, textFrom } from "./core";
import { Supplies, Supply } from "./supply";

export interface TimeOptions {
  /** The id's time, in place of the clock's. Ids of one given time are distinct but unordered. */
  at?: Date | undefined;
}

export interface NanoidOptions {
  /** 1 to 4,096 symbols. The default is 21. */
  length?: number | undefined;
  /** 2 to 256 distinct symbols. The default is letters, digits, `_` and `-`. */
  alphabet?: string | null | undefined;
}

/** How the module is told to read the clock. */
const NOW = NaN;
const NANOID_LENGTH = 21;
const SYMBOLS_IN_A_BATCH = 8192;

const uuid4s = /* @__PURE__ */ new Supply((count) =>
  batchFrom((wasm) => wasm.uuid4_batch(count), count),
);
const uuid7s = /* @__PURE__ */ new Supply((count) =>
  batchFrom((wasm) => wasm.uuid7_batch(count, NOW), count),
);
const ulids = /* @__PURE__ */ new Supply((count) =>
  batchFrom((wasm) => wasm.ulid_batch(count, NOW), count),
);
const usualNanoids = /* @__PURE__ */ nanoidSupply(NANOID_LENGTH, undefined);
const otherNanoids = /* @__PURE__ */ new Supplies<string | number>();
const typeids = /* @__PURE__ */ new Supplies<string>();

function givenTime(options: TimeOptions | undefined): number | undefined {
  if (options === undefined) {
    return undefined;
  }
  requireOptions(options, "at");
  return options.at === undefined ? undefined : requireTime(options.at, "at");
}

/** A random UUID. */
export function uuid4(): string {
  return uuid4s.take();
}

/** A UUID that starts with its time. Each is greater than the last one of this thread. */
export function uuid7(options?: TimeOptions): string {
  const at = givenTime(options);
  return at === undefined ? uuid7s.takeTimed() : textFrom((wasm) => wasm.uuid7_batch(1, at));
}

/** A ULID. Each is greater than the last one of this thread. */
export function ulid(options?: TimeOptions): string {
  const at = givenTime(options);
  return at === undefined ? ulids.takeTimed() : textFrom((wasm) => wasm.ulid_batch(1, at));
}

/** A v7 with its type in front, such as `user_01h455vb4pex5vsknk084sn02q`. */
export function typeid(prefix = "", options?: TimeOptions): string {
  requireString(prefix, "the prefix");
  const at = givenTime(options);
  if (at !== undefined) {
    return textFrom((wasm) => wasm.typeid_batch(1, at), prefix);
  }
  const make = (count: number) => batchFrom((wasm) => wasm.typeid_batch(count, NOW), count, prefix);
  return (typeids.get(prefix) ?? typeids.add(prefix, new Supply(make))).takeTimed();
}

/** Random symbols, each equally likely. */
export function nanoid(length?: number, alphabet?: string | null): string;
export function nanoid(options: NanoidOptions): string;
export function nanoid(first?: number | NanoidOptions, alphabet?: string | null): string {
  if (first === undefined && alphabet === undefined) {
    return usualNanoids.take();
  }
  if (typeof first === "object") {
    requireOptions(first, "length", "alphabet");
    return otherNanoid(first.length, first.alphabet ?? undefined);
  }
  return otherNanoid(first, alphabet ?? undefined);
}

function otherNanoid(length = NANOID_LENGTH, alphabet?: string): string {
  if (length >>> 0 !== length) {
    throw new TypeError("the length must be a whole number from 1 to 4096");
  }
  const key =
    alphabet === undefined ? length : `${length} ${requireString(alphabet, "the alphabet")}`;
  return (otherNanoids.get(key) ?? otherNanoids.add(key, nanoidSupply(length, alphabet))).take();
}

function nanoidSupply(length: number, alphabet: string | undefined): Supply {
  if (alphabet?.isWellFormed() === false) {
    throw new TypeError("the alphabet has half of a surrogate pair");
  }
  // Symbols outside ASCII may differ in size, so their ids cannot be cut from a batch.
  if (/\P{ASCII}/u.test(alphabet ?? "")) {
    return new Supply(() => {
      const id = textFrom((wasm) => wasm.nanoid_batch(1, length, true), alphabet);
      return { texts: [id], size: id.length };
    });
  }
  return new Supply(
    (count) =>
      batchFrom(
        (wasm) => wasm.nanoid_batch(count, length, alphabet !== undefined),
        count,
        alphabet,
      ),
    Math.floor(SYMBOLS_IN_A_BATCH / length),
  );
}

/** Drops the random bits that were drawn ahead. Call it after a virtual machine is restored. */
export function reseed(): void {
  for (const supply of [uuid4s, uuid7s, ulids, usualNanoids, otherNanoids, typeids]) {
    supply.clear();
  }
  core.reseed();
}
