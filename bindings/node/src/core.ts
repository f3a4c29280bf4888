// Calls into ids.wasm. ../module/ids.cpp says what each function takes and gives.

import { asciiOf } from "built:host";
import base64 from "built:ids.wasm";
import { IdError } from "./error";
import type { Instance } from "./instance";
import { LazyModule } from "./lazy";
import type { Batch } from "./supply";

interface Exports {
  failure_offset: () => number;
  uuid4_batch: (count: number) => number;
  uuid7_batch: (count: number, at: number) => number;
  ulid_batch: (count: number, at: number) => number;
  typeid_batch: (count: number, at: number) => number;
  nanoid_batch: (count: number, length: number, custom: boolean) => number;
  parse_id: () => number;
  encode_id: () => number;
  time_of_id: () => number;
}

type Step = (exports: Exports) => number;

/**
 * A slice of a string keeps the whole of it alive, so ids are cut from strings of at most this
 * length. A string of its own for each id would cost three times as much.
 */
const MOST_PINNED = 512;

export const core = /* @__PURE__ */ new LazyModule<Exports>(base64);

let memory: ArrayBuffer | undefined;
let ascii: (start: number, end: number) => string;

function run(instance: Instance<Exports>, step: Step, message: string | undefined): void {
  if (message !== undefined) {
    instance.write(message);
  }
  const code = step(instance.exports);
  if (code !== 0) {
    const offset = instance.exports.failure_offset();
    throw new IdError(instance.read(), code, offset < 0 ? null : offset);
  }
}

export function textFrom(step: Step, message?: string): string {
  return core.use((instance) => {
    run(instance, step, message);
    return instance.read();
  });
}

/** For a step that gives `count` ids of one length, in ASCII. */
export function batchFrom(step: Step, count: number, message?: string): Batch {
  return core.use((instance) => {
    run(instance, step, message);
    const { exports } = instance;
    if (memory !== exports.memory.buffer) {
      memory = exports.memory.buffer;
      ascii = asciiOf(memory);
    }
    return cut(exports.message_data(), exports.message_size() / count, count);
  });
}

function cut(address: number, size: number, count: number): Batch {
  const end = address + size * count;
  const step = size * Math.max(1, Math.floor(MOST_PINNED / size));
  const texts = [];
  for (let start = address; start < end; start += step) {
    texts.push(ascii(start, Math.min(start + step, end)));
  }
  return { texts, size };
}
