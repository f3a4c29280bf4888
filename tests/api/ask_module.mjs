// Puts each case on standard input to the page's WebAssembly module, and prints the replies.
// usage: node ask_module.mjs MODULE.wasm < cases.json

import { readFileSync } from "node:fs";

const stop = () => {
  throw new Error("the module stopped");
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  env: {
    browser_unix_ms: () => Date.now(),
    browser_random: (address, size) => {
      crypto.getRandomValues(memoryFrom(address).subarray(0, size));
    },
  },
  wasi_snapshot_preview1: { fd_close: stop, fd_seek: stop, fd_write: stop },
});
const memoryFrom = (address) => Buffer.from(instance.exports.memory.buffer, address);
instance.exports._initialize();

const replies = JSON.parse(readFileSync(0, "utf8")).map(({ operation, request }) => {
  const bytes = Buffer.from(`${operation}\n${JSON.stringify(request)}`);
  memoryFrom(instance.exports.request_room(bytes.length)).set(bytes);
  const reply = memoryFrom(instance.exports.answer_request());
  return reply.toString("utf8", 0, reply.indexOf(0));
});
console.log(`[${replies.join(",")}]`);
