import { requireExact, requireString } from "./arguments";
import { call } from "./operations";
import type { Conversion } from "./replies";

/**
 * A keyed, reversible map from a v7 or an integer to a v4 that shows no time, order or volume. It
 * does not replace an access check.
 */
export class Masker {
  // Unlike properties, these do not show when the object is logged.
  readonly #key: string;
  readonly #context: string;

  /** The key is 64 hex digits. Each context, such as a table's name, gives an unrelated map. */
  constructor(keyHex: string, context = "") {
    this.#key = requireString(keyHex, "the key");
    this.#context = requireString(context, "the context");
    // So that a bad key fails when the program starts.
    this.mask(0n);
  }

  /** `id` is a v7, or an integer from 0 to 2^63 - 1, which may be given as its digits. */
  mask(id: string | bigint | number): string {
    requireExact(id);
    const isNumber = typeof id === "number" || typeof id === "bigint";
    return this.#answer("mask", isNumber ? String(id) : id, isNumber);
  }

  /** The v7. A wrong key or context cannot be noticed: it gives some other v7. */
  unmask(masked: string): string {
    return this.#answer("unmask", masked, false);
  }

  /** The integer. Throws an `IdError` for a wrong key or context, or a forged id. */
  unmaskInteger(masked: string): bigint {
    return BigInt(this.#answer("unmask", masked, true));
  }

  #answer(operation: string, id: string, integer: boolean): string {
    const input = requireString(id, "the id");
    const request = { input, key: this.#key, context: this.#context, integer };
    return (call(operation, request) as Conversion).output;
  }
}
