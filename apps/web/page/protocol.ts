// The requests that the WebAssembly module answers, and its replies. `inspect` and `advise` are
// operations of src/api; ../module has the others. The page itself holds no logic about ids.

import type { Advice, Inspection } from "../../../bindings/node/src/replies";

export type * from "../../../bindings/node/src/replies";

/** Texts as the user typed them, for the library to read. */
export type Typed = Record<string, string>;

export interface Refusal {
  error: string;
  /** The number of an idmill::Errc. */
  code: number;
  reason: string;
  /** The byte of the input that is at fault. */
  offset: number | null;
  /** The part of the request that is at fault. */
  field: string | null;
}

export interface Titled {
  name: string;
  title: string;
}

export interface Kind extends Titled {
  /** Whether the page can make it. */
  made: boolean;
  has_forms: boolean;
  has_node: boolean;
}

export interface Storage {
  name: string;
  engine: string;
  type: string;
  order: string;
}

export interface Catalog {
  kinds: Kind[];
  flavors: Titled[];
  methods: { name: string; used_by: string; bits: number }[];
  forms: string[];
  layouts: string[];
  engines: Titled[];
  storages: Storage[];
  questions: { flag: string; text: string }[];
  alphabet: string;
}

/** `first` is the first id in its kind's usual form. Nano IDs have their random `bits` instead. */
export type Generated = { lines: string; count: number; warnings?: string[] } & (
  { first: string } | { bits: string; repeats: number }
);

export interface IdRow {
  /** From 1. */
  line: number;
  /** "none" is a line that holds nothing like an id. */
  state: "id" | "bad" | "none";
  input: string;
  /** The input with invisible characters spelled out. */
  text: string;
  /** Whether it is only a part of its line. */
  within?: boolean;
  /** Whether its look alone shows it to be an id or a mistyped one. */
  stands_out?: boolean;
  kind?: string;
  layout?: string;
  confidence?: string;
  time?: string;
}

/** `at` is empty when the text ends too soon. */
export interface Fault {
  column: number;
  before: string;
  at: string;
  after: string;
}

export interface Index {
  /** For each entry of the index, from the first, the position of its id in the request. */
  rows: number[];
  /** The inserts that went after every entry so far. */
  appended: number;
  refused: number;
  in_order: boolean;
  /** These apply when it is not in order. */
  cause: string;
  fixes: string[];
}

export interface Odds {
  bits: string;
  per_millisecond: boolean;
  per_second: number;
  seconds: number;
  duration: string;
  count: string;
  probability: number;
  chance: string;
  alphabet: string;
  /** The least length of a Nano ID that keeps the chance within one in a million. */
  safe_length: number | null;
  milestones: { chance: string; count: string; time: string }[];
  methods: { name: string; used_by: string; bits: string; chance: string }[];
  /** The chance after each of the request's `times`, in seconds. */
  curve: number[];
  v4_curve: number[];
}

type With<Field> = Record<string, string | Field>;

export interface Operations {
  "page/catalog": { request: object; reply: Catalog };
  "page/generate": { request: Typed; reply: Generated | Refusal };
  "page/identify": { request: With<string[]>; reply: { rows: IdRow[] } | Refusal };
  "page/fault": { request: { input: string; offset: number }; reply: Fault };
  "page/day": { request: { kind: string }; reply: { ids: string[] } | Refusal };
  "page/index": { request: { kind: string; storage: string; ids: string[] }; reply: Index };
  "page/odds_curve": { request: With<number[]>; reply: Odds | Refusal };
  inspect: { request: Typed; reply: Inspection | Refusal };
  advise: { request: With<boolean>; reply: Advice };
}

export function isRefusal(reply: object): reply is Refusal {
  return "error" in reply;
}
