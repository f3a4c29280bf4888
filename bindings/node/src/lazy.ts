import { bytesOf, host } from "built:host";
import { IdError } from "./error";
import { Instance } from "./instance";

/** Until its first use a module costs nothing, and holds no random bits for a snapshot to copy. */
export class LazyModule<Exports> {
  private module: WebAssembly.Module | undefined;
  private instance: Instance<Exports> | undefined;

  constructor(private readonly base64: () => string) {}

  use<Result>(work: (instance: Instance<Exports>) => Result): Result {
    this.instance ??= new Instance(this.compiled(), host);
    try {
      return work(this.instance);
    } catch (cause) {
      // Any other exception came through the module's own code, and left it halfway.
      if (!(cause instanceof IdError)) {
        this.discard();
      }
      throw cause;
    }
  }

  discard(): void {
    this.instance = undefined;
  }

  reseed(): void {
    this.instance?.exports.reseed_module();
  }

  private compiled(): WebAssembly.Module {
    if (typeof WebAssembly === "undefined") {
      throw new Error(
        "idmill needs WebAssembly, which Node lacks with --jitless and while it builds a " +
          "snapshot. Use idmill after the snapshot is loaded.",
      );
    }
    return (this.module ??= new WebAssembly.Module(bytesOf(this.base64())));
  }
}
