import type { Host } from "../instance";

/** A browser's own digests and AES can only be awaited. */
function needsNode(): never {
  throw new Error("masking and name-based ids need node:crypto, which a browser does not have");
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const host: Host = {
  toUtf8: (text) => encoder.encode(text),
  fromUtf8: (bytes) => decoder.decode(bytes),
  random: (bytes) => {
    crypto.getRandomValues(bytes);
  },
  digest: needsNode,
  hmacSha256: needsNode,
  aes: needsNode,
};

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

export function asciiOf(memory: ArrayBuffer): (start: number, end: number) => string {
  return (start, end) => decoder.decode(new Uint8Array(memory, start, end - start));
}
