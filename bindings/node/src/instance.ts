// A running WebAssembly module of ../module. The web page uses this file too.

/** What a module asks of its surroundings. A failure is thrown. */
export interface Host {
  toUtf8: (text: string) => Uint8Array;
  fromUtf8: (bytes: Uint8Array) => string;
  random: (bytes: Uint8Array<ArrayBuffer>) => void;
  digest: (algorithm: string, bytes: Uint8Array) => Uint8Array;
  hmacSha256: (key: Uint8Array, bytes: Uint8Array) => Uint8Array;
  /** AES-256 on each block by itself. */
  aes: (key: Uint8Array, encrypts: boolean, blocks: Uint8Array) => Uint8Array;
}

interface CommonExports {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  message_room: (size: number) => number;
  message_data: () => number;
  message_size: () => number;
  reseed_module: () => void;
}

/** In the order of the library's `Digest`. */
const DIGESTS = ["md5", "sha1", "sha256"];
const UUID_SIZE = 16;
const KEY_SIZE = 32;

export class Instance<Exports> {
  readonly exports: Exports & CommonExports;

  constructor(
    module: WebAssembly.Module,
    private readonly host: Host,
  ) {
    const { exports } = new WebAssembly.Instance(module, {
      env: this.importsFrom(host),
      wasi_snapshot_preview1: { fd_close: stop, fd_seek: stop, fd_write: stop },
    });
    this.exports = exports as Exports & CommonExports;
    this.exports._initialize();
  }

  write(text: string): void {
    const bytes = this.host.toUtf8(text);
    this.bytesAt(this.exports.message_room(bytes.length), bytes.length).set(bytes);
  }

  read(): string {
    const { message_data, message_size } = this.exports;
    return this.host.fromUtf8(this.bytesAt(message_data(), message_size()));
  }

  /** Any call may grow the memory, which empties the views that were taken before it. */
  private bytesAt(address: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, size >>> 0);
  }

  private importsFrom(host: Host): WebAssembly.ModuleImports {
    const at = this.bytesAt.bind(this);
    return {
      host_unix_ms: () => Date.now(),
      host_random: (bytes: number, size: number) => {
        host.random(at(bytes, size));
      },
      host_digest: (digest: number, text: number, size: number, out: number) => {
        const whole = host.digest(DIGESTS[digest] ?? "", at(text, size));
        at(out, UUID_SIZE).set(whole.subarray(0, UUID_SIZE));
      },
      host_hmac_sha256: (key: number, keySize: number, text: number, size: number, out: number) => {
        at(out, KEY_SIZE).set(host.hmacSha256(at(key, keySize), at(text, size)));
      },
      host_aes: (key: number, encrypts: number, address: number, size: number) => {
        const blocks = at(address, size);
        blocks.set(host.aes(at(key, KEY_SIZE), encrypts !== 0, blocks));
      },
    };
  }
}

export type OperationsInstance = Instance<{ answer: () => void }>;

/** The reply of operations.wasm, which is an error if it has an `error`. */
export function ask(instance: OperationsInstance, operation: string, request: object): unknown {
  instance.write(`${operation}\n${JSON.stringify(request, asField)}`);
  instance.exports.answer();
  return JSON.parse(instance.read());
}

function asField(_name: string, value: unknown): unknown {
  if (typeof value === "string") {
    // Half a surrogate pair has no UTF-8, and the module's JSON parser would refuse it.
    return value.toWellFormed();
  }
  // JSON has neither, and would make NaN a null, which counts as a missing field.
  const isBeyondJson =
    typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
  return isBeyondJson ? String(value) : value;
}

/** The C++ runtime uses a file only to print its last words. */
function stop(): never {
  throw new Error("idmill's WebAssembly module stopped");
}
