import { count, plainText } from "../../text/text.ts";

const HEAD_BYTES = 8_000;
const TAIL_BYTES = 16_000;

/** The head and the tail of what a command prints, in bounded memory. */
export class Output {
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  #bytes = 0;

  get bytes(): number {
    return this.#bytes;
  }

  add(chunk: Buffer): void {
    this.#bytes += chunk.length;
    const room = HEAD_BYTES - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    const rest = chunk.subarray(room).subarray(-TAIL_BYTES);
    const kept = this.#tail.subarray(Math.max(0, this.#tail.length + rest.length - TAIL_BYTES));
    this.#tail = Buffer.concat([kept, rest]);
  }

  /** The text so far, which is then forgotten. */
  take(): string {
    const text = this.text();
    [this.#head, this.#tail, this.#bytes] = [Buffer.alloc(0), Buffer.alloc(0), 0];
    return text;
  }

  text(): string {
    const leftOut = this.#bytes - this.#head.length - this.#tail.length;
    if (leftOut === 0) return readable(Buffer.concat([this.#head, this.#tail]).toString());
    // A cut may fall inside a character.
    const head = this.#head.toString().replace(/\ufffd$/, "");
    const tail = this.#tail.toString().replace(/^\ufffd{1,3}/, "");
    return `${readable(head)}\n[… ${count(leftOut, "byte")} left out …]\n${readable(tail)}`;
  }
}

/** Of a line that was redrawn, as by a progress bar, only the last state stays. */
function readable(text: string): string {
  const lines = text.split("\n").map((line) => line.split("\r").findLast((state) => state !== "") ?? "");
  return plainText(lines.join("\n")).trimEnd();
}
