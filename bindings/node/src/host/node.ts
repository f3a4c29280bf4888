import { Buffer } from "node:buffer";
import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createHmac,
  randomFillSync,
} from "node:crypto";
// Jest's jsdom has no globals of these names.
import { TextDecoder, TextEncoder } from "node:util";
import type { Host } from "../instance";

/** Masking one id takes 64 blocks on average under one key, so the last key's cipher is kept. */
let last: { key: Buffer; encrypts: boolean; update: (blocks: Uint8Array) => Buffer } | undefined;

function aes(key: Uint8Array, encrypts: boolean, blocks: Uint8Array): Uint8Array {
  if (last?.encrypts !== encrypts || !last.key.equals(key)) {
    const cipher = encrypts
      ? createCipheriv("aes-256-ecb", key, null)
      : createDecipheriv("aes-256-ecb", key, null);
    cipher.setAutoPadding(false);
    // Unlike `Buffer.from`, this keeps the key out of the pool that other buffers share.
    last = { key: Buffer.alloc(key.length, key), encrypts, update: (data) => cipher.update(data) };
  }
  return last.update(blocks);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const host: Host = {
  toUtf8: (text) => encoder.encode(text),
  fromUtf8: (bytes) => decoder.decode(bytes),
  random: (bytes) => {
    randomFillSync(bytes);
  },
  digest: (algorithm, bytes) => createHash(algorithm).update(bytes).digest(),
  hmacSha256: (key, bytes) => createHmac("sha256", key).update(bytes).digest(),
  aes,
};

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(base64, "base64");
}

export function asciiOf(memory: ArrayBuffer): (start: number, end: number) => string {
  const bytes = Buffer.from(memory);
  return (start, end) => bytes.toString("latin1", start, end);
}
