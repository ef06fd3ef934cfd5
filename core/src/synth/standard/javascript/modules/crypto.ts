// Node's `crypto`: hashes, and chance as an outside value.
import { digestOf, unknown } from "twinform";

class Hash {
  #parts: Buffer[] = [];

  constructor(private algorithm: string) {}

  update(data: string | Buffer, encoding?: BufferEncoding): this {
    this.#parts.push(Buffer.from(data, encoding));
    return this;
  }

  digest(encoding?: BufferEncoding): string | Buffer {
    const digest = digestOf(this.algorithm, Buffer.concat(this.#parts));
    return encoding ? digest.toString(encoding) : digest;
  }
}

export const createHash = (algorithm: string): Hash => new Hash(algorithm);
export const randomBytes = (): unknown => unknown("randomBytes()");
export const randomInt = (): unknown => unknown("randomInt()");
export const randomUUID = (): unknown => unknown("randomUUID()");
