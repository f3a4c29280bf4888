// Starts the npm package's WebAssembly module, which the page holds compressed.

import packedModule from "operations.wasm.gz";
import { host } from "../../../bindings/node/src/host/browser";
import { ask, Instance, type OperationsInstance } from "../../../bindings/node/src/instance";
import type { Catalog, Operations } from "./protocol";

export class Core {
  readonly catalog: Catalog;

  private constructor(private readonly instance: OperationsInstance) {
    this.catalog = this.ask("page/catalog", {});
  }

  static async start(): Promise<Core> {
    const unpacked = new Blob([packedModule]).stream().pipeThrough(new DecompressionStream("gzip"));
    const module = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
    return new Core(new Instance(module, host));
  }

  ask<Name extends keyof Operations>(
    operation: Name,
    request: Operations[Name]["request"],
  ): Operations[Name]["reply"] {
    return ask(this.instance, operation, request) as Operations[Name]["reply"];
  }
}
