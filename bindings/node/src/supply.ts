// Ids are made in batches, because a call into WebAssembly costs more than an id does.

/** Each text holds whole ids of that size, side by side. */
export interface Batch {
  texts: string[];
  size: number;
}

const MOST_IDS = 512;

export class Supply {
  private texts: string[] = [];
  private nextText = 0;
  private text = "";
  private offset = 0;
  private size = 0;
  private count = 0;
  private madeAt = 0;

  constructor(
    private readonly make: (count: number) => Batch,
    private readonly most = MOST_IDS,
  ) {}

  /** For ids that hold no time. */
  take(): string {
    if (this.offset === this.text.length) {
      this.advance();
    }
    return this.text.slice(this.offset, (this.offset += this.size));
  }

  /** A batch lasts only for its own millisecond, so that each id's time is true. */
  takeTimed(): string {
    const now = Date.now();
    if (now !== this.madeAt) {
      this.clear();
      this.madeAt = now;
      this.count >>= 2;
    }
    return this.take();
  }

  clear(): void {
    this.texts = [];
    this.text = "";
    this.nextText = this.offset = 0;
  }

  /** Batches follow the demand, so that a slow caller pays for no ids that it never takes. */
  private advance(): void {
    if (this.nextText === this.texts.length) {
      this.count = Math.max(1, Math.min(this.count * 2, this.most));
      ({ texts: this.texts, size: this.size } = this.make(this.count));
      this.nextText = 0;
    }
    this.text = this.texts[this.nextText++] ?? "";
    this.offset = 0;
  }
}

/** A supply for each of a few keys, such as a TypeID's prefixes. */
export class Supplies<Key> {
  private readonly byKey = new Map<Key, Supply>();

  get(key: Key): Supply | undefined {
    return this.byKey.get(key);
  }

  add(key: Key, supply: Supply): Supply {
    if (this.byKey.size === 64) {
      this.clear();
    }
    this.byKey.set(key, supply);
    return supply;
  }

  clear(): void {
    this.byKey.clear();
  }
}
