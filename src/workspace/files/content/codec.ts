import { detectEncoding, iconv } from "../../../text/decode.ts";
import { FileError } from "../errors.ts";

/** Converts between a file's bytes and text. Encoding what was decoded gives the same bytes, even in a wrong encoding. */
export interface Codec {
  /** The encoding's name. */
  name: string;
  /** A BOM stays in the text. A byte that is no character becomes a lone surrogate, which `encode` turns back. */
  decode(bytes: Buffer): string;
  /** Throws a `FileError` at a character that the encoding cannot hold. */
  encode(text: string): Buffer;
}

/** An undecodable byte is held in the text as this lone surrogate plus its value, as in Python's `surrogateescape`. */
const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const MAX_CHARACTER_BYTES = 4;

export const UTF8: Codec = {
  name: "UTF-8",
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
};

/** The codec for a file's bytes, or `undefined` if they are binary. */
export function codecFor(bytes: Buffer): Codec | undefined {
  const name = detectEncoding(bytes);
  if (name === undefined) return undefined;
  if (name === UTF8.name) return UTF8;
  const bits = /^utf-(16|32)/i.exec(name)?.[1];
  if (!bits) return { name, decode: (content) => decode(content, name), encode: (text) => encode(text, name) };
  // The detector leaves the byte order out of the name where a BOM gives it.
  const codec = wideCodec(`UTF-${bits}${/le$/i.test(name) || (!/be$/i.test(name) && bytes[0] === 0xff) ? "LE" : "BE"}`);
  // A write would lose bytes that do not decode, such as half a character at the end.
  return codec.encode(codec.decode(bytes)).equals(bytes) ? codec : undefined;
}

function wideCodec(name: string): Codec {
  return {
    name,
    decode: (bytes) => iconv().decode(bytes, name, { stripBOM: false }),
    encode: (text) => iconv().encode(text, name),
  };
}

function decode(bytes: Buffer, name: string): string {
  const known = new Map<string, string | undefined>();
  const character = (raw: string): string | undefined => {
    if (!known.has(raw)) known.set(raw, decodeExactly(Buffer.from(raw, "latin1"), name));
    return known.get(raw);
  };
  // No multi-byte character holds a byte below "0", so the runs between such bytes decode separately.
  const words = /[\x80-\xff][0-\xff]*/g;
  return decodeExactly(bytes, name) ?? bytes.toString("latin1").replace(words, (word) => decodeWord(word, character));
}

/** `undefined` unless encoding the text gives the same bytes again. */
function decodeExactly(bytes: Buffer, name: string): string | undefined {
  const text = iconv().decode(bytes, name, { stripBOM: false });
  // Code pages give U+FFFD for each byte that they leave undefined.
  if (name !== "utf-8" && text.includes("\ufffd")) return undefined;
  return iconv().encode(text, name).equals(bytes) ? text : undefined;
}

/** Decodes character by character, and escapes the bytes that form none. `word` is bytes read as Latin-1. */
function decodeWord(word: string, character: (raw: string) => string | undefined): string {
  let text = "";
  for (let at = 0; at < word.length; ) {
    let length = 1;
    while (length <= MAX_CHARACTER_BYTES && !character(word.slice(at, at + length))) length++;
    const found = length <= MAX_CHARACTER_BYTES && character(word.slice(at, at + length));
    text += found || String.fromCharCode(ESCAPE_BASE + word.charCodeAt(at));
    at += found ? length : 1;
  }
  return text;
}

function encode(text: string, name: string): Buffer {
  const unencodable = [...new Set(text)].find(
    (character) => !ESCAPED_BYTE.test(character) && !canHold(name, character),
  );
  if (unencodable) {
    const code = unencodable.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    throw new FileError(
      `The file is in ${name}, which cannot hold "${unencodable}" (U+${code}). Nothing was written. Use an escape or another character.`,
    );
  }
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : iconv().encode(part, name))),
  );
}

function canHold(name: string, character: string): boolean {
  return decodeExactly(iconv().encode(character, name), name) === character;
}
