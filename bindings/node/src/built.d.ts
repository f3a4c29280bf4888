// ../build.mjs supplies these. Each module's function gives its bytes as base64.

declare module "built:host" {
  export const host: import("./instance").Host;
  export function bytesOf(base64: string): Uint8Array<ArrayBuffer>;
  export function asciiOf(memory: ArrayBuffer): (start: number, end: number) => string;
}

declare module "built:ids.wasm" {
  export default function base64(): string;
}

declare module "built:operations.wasm" {
  export default function base64(): string;
}
