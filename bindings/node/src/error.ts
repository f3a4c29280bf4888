/** Text that is no id, or a request that the library refuses. */
export class IdError extends Error {
  override readonly name = "IdError";

  constructor(
    /** The message without the offset. */
    readonly reason: string,
    /** The status of the C interface. */
    readonly code: number,
    /** The byte of the UTF-8 text that is at fault, from 0. */
    readonly offset: number | null = null,
    /** The field of an operation's request that is at fault. */
    readonly field: string | null = null,
  ) {
    super(offset === null ? reason : `${reason} (at offset ${offset})`);
  }
}
