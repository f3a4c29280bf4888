// The requests that the WebAssembly module answers, and its replies. `inspect` and `advise` are
// operations of src/api; ../module has the others.

export interface Refusal {
  error: string;
  reason: string;
  /** The byte of the input that is at fault. */
  offset: number | null;
  /** The part of the request that is at fault. */
  field: string | null;
}

export interface Storage {
  name: string;
  engine: string;
  type: string;
  order: string;
}

export interface Catalog {
  forms: string[];
  layouts: string[];
  engines: { name: string; title: string }[];
  storages: Storage[];
  questions: { flag: string; text: string }[];
  alphabet: string;
}

export interface GenerateRequest {
  kind: string;
  count: number;
  /** "" for the kind's usual form. */
  form: string;
  prefix: string;
  length: number;
  alphabet: string;
}

/** `first` is the first id in its kind's usual form. Nano IDs have their random `bits` instead. */
export type Generated = { lines: string } & ({ first: string } | { bits: string });

export interface ReadOptions {
  /** Null tells the form by its shape. */
  from: string | null;
  from_layout: string;
  lenient: boolean;
}

export interface IdentifiedLine {
  line: string;
  /** Trimmed, and with invisible characters spelled out. */
  text: string;
  /** Missing when the line is not an id. */
  kind?: string;
  time?: string;
}

export interface Field {
  name: string;
  role: string;
  value: string;
  /** Both are 0 for what is no part of 128 bits. */
  first_bit: number;
  bits: number;
  /** Where its own characters stand in the id's text. */
  offset: number;
  text: string;
}

export interface Inspection {
  kind: string;
  confidence: string;
  title: string;
  text: string;
  uuid: string | null;
  time: string | null;
  unix_ms: number | null;
  fields: Field[];
  forms: Record<string, string>;
  layouts: Record<string, string>;
  reveals_text: string[];
  readings: { explanation: string }[];
  notes: string[];
}

export interface Fault {
  /** `at` is empty when the text ends too soon. */
  place?: { column: number; before: string; at: string; after: string };
  /** The ids that stand somewhere in the text. */
  within: string[];
}

export interface Index {
  /** For each entry of the index, from the first, the position of its id in the request. */
  rows: number[];
  /** The inserts that went after every entry so far. */
  appended: number;
  refused: number;
  in_order: boolean;
}

export interface CollisionRequest {
  kind: string;
  length: number;
  symbols: number;
  per_second: number;
  seconds: number;
  /** The seconds after which the curve has a point. */
  times: number[];
}

export interface Odds {
  bits: string;
  per_millisecond: boolean;
  count: string;
  probability: number;
  chance: string;
  /** The least length of a Nano ID that keeps the chance within one in a million. */
  safe_length: number;
  milestones: { chance: string; count: string; time: string }[];
  curve: number[];
}

export interface AdvisedColumn {
  name: string;
  recipes: { language: string; code: string; note: string }[];
}

export type Scheme = Record<
  "name" | "size" | "text_length" | "order" | "case" | "url_safe" | "leaks",
  string
>;

export interface Advice {
  title: string;
  reason: string;
  runner_up: string;
  definition: string;
  columns: AdvisedColumn[];
  traps: string[];
  caution: string;
  schemes: Scheme[];
}

export interface Operations {
  "page/catalog": { request: object; reply: Catalog };
  "page/generate": { request: GenerateRequest; reply: Generated | Refusal };
  "page/identify": { request: ReadOptions & { lines: string[] }; reply: IdentifiedLine[] };
  inspect: { request: ReadOptions & { input: string }; reply: Inspection | Refusal };
  "page/fault": { request: { input: string; offset: number | null }; reply: Fault };
  "page/day": { request: { kind: string }; reply: { ids: string[] } | Refusal };
  "page/index": { request: { storage: string; ids: string[] }; reply: Index };
  "page/odds_curve": { request: CollisionRequest; reply: Odds };
  advise: { request: Record<string, boolean | string>; reply: Advice };
}
