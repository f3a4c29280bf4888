import { requireOptions, requireString } from "./arguments";
import { textFrom } from "./core";

/** A way to write 128 bits. */
export type Form =
  "uuid" | "ulid" | "hex" | "braced" | "urn" | "base64" | "base64url" | "base58" | "int" | "typeid";

export interface ParseOptions {
  /** Needed for base64, base64url, base58 and int, which cannot be told by their shape. */
  from?: Form | undefined;
}

/** A space would end the form's name early. */
function message(form: string, id: string): string {
  return `${requireString(form, "the form").replaceAll(" ", "_")} ${requireString(id, "the id")}`;
}

/** A UUID, ULID or TypeID as a UUID in lower case. Throws an `IdError` with the offset. */
export function parse(text: string, options?: ParseOptions): string {
  if (options !== undefined) {
    requireOptions(options, "from");
  }
  return textFrom((wasm) => wasm.parse_id(), message(options?.from ?? "", text));
}

/** The same 128 bits in another form. `id` is any text that `parse` reads. */
export function encode(id: string, form: Form): string {
  return textFrom((wasm) => wasm.encode_id(), message(form, id));
}

/** When the id was made, or null if it holds no time. */
export function timestamp(id: string): Date | null {
  const unixMs = textFrom((wasm) => wasm.time_of_id(), requireString(id, "the id"));
  return unixMs === "" ? null : new Date(Number(unixMs));
}
