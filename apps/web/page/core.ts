// Starts the library's WebAssembly module, and gives it the browser's clock and randomness.

import packedModule from "idmill.wasm.gz";
import type { Catalog, Operations } from "./protocol";

interface Exports extends WebAssembly.Exports {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  request_room: (size: number) => number;
  answer_request: () => number;
}

export class Core {
  readonly catalog: Catalog;

  private constructor(private readonly exports: Exports) {
    exports._initialize();
    this.catalog = this.ask("catalog", {});
  }

  static async start(): Promise<Core> {
    const unpacked = new Blob([packedModule]).stream().pipeThrough(new DecompressionStream("gzip"));
    const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer(), {
      env: {
        browser_unix_ms: () => Date.now(),
        browser_random: (address: number, size: number) => {
          crypto.getRandomValues(new Uint8Array(exports.memory.buffer, address, size));
        },
      },
      wasi_snapshot_preview1: { fd_close: abort, fd_seek: abort, fd_write: abort },
    });
    const exports = instance.exports as Exports;
    return new Core(exports);
  }

  ask<Name extends keyof Operations>(
    operation: Name,
    request: Operations[Name]["request"],
  ): Operations[Name]["reply"] {
    const bytes = new TextEncoder().encode(`${operation}\n${JSON.stringify(request, wellFormed)}`);
    this.memoryFrom(this.exports.request_room(bytes.length)).set(bytes);
    const reply = this.memoryFrom(this.exports.answer_request());
    const text = new TextDecoder().decode(reply.subarray(0, reply.indexOf(0)));
    return JSON.parse(text) as Operations[Name]["reply"];
  }

  /** Any call may grow the memory, which empties the views that were taken before it. */
  private memoryFrom(address: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address);
  }
}

/** The C++ runtime uses a file only to print its last words. */
function abort(): never {
  throw new Error("the WebAssembly module stopped");
}

/** Half a surrogate pair has no UTF-8, and the module's JSON parser would refuse it. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
