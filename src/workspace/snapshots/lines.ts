import { isUtf8 } from "node:buffer";

/** A file's bytes as a string that gives exactly those bytes back, whatever their encoding. */
export interface Text {
  /** UTF-16 as its code units, so that lines can be told apart; anything else byte by byte. */
  units: "latin1" | "utf16le" | "utf16be";
  lines: string[];
}

const SNIFFED_BYTES = 8000;

/** `undefined` for a binary file. Each line keeps its end. */
export function textOf(bytes: Buffer): Text | undefined {
  const units = unitsOf(bytes);
  const text = units === "utf16be" ? Buffer.from(bytes).swap16().toString("utf16le") : bytes.toString(units);
  if (text.slice(0, SNIFFED_BYTES).includes("\0")) return undefined;
  return { units, lines: text.match(/[^\n]*\n|[^\n]+/g) ?? [] };
}

export function bytesOf({ units, lines }: Text): Buffer {
  const text = lines.join("");
  return units === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, units);
}

/** For people. A legacy code page is shown as Latin-1, so that different bytes never look the same. */
export function shown({ units, lines }: Text): string {
  const text = lines.join("");
  if (units !== "latin1") return text;
  const bytes = Buffer.from(text, "latin1");
  return isUtf8(bytes) ? bytes.toString() : text;
}

function unitsOf(bytes: Buffer): Text["units"] {
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  return mark === "fffe" ? "utf16le" : mark === "feff" ? "utf16be" : "latin1";
}
