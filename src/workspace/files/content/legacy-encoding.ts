import iconv from "iconv-lite";
import { FileError } from "../errors.ts";

/** A byte that is no character is held in the text as this lone surrogate plus its value. */
const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/u;
const MAX_CHARACTER_BYTES = 4;

/** `undefined` unless the text would be encoded as these very bytes. */
function decodeExactly(bytes: Buffer, name: string): string | undefined {
  const text = iconv.decode(bytes, name, { stripBOM: false });
  // Code pages give U+FFFD for each byte that they leave undefined.
  if (name !== "UTF-8" && text.includes("\ufffd")) return undefined;
  return iconv.encode(text, name).equals(bytes) ? text : undefined;
}

/** Keeps every byte, even where the code page is the wrong one. */
export function decode(bytes: Buffer, name: string): string {
  const known = new Map<string, string | undefined>();
  const character = (raw: string): string | undefined => {
    if (!known.has(raw)) known.set(raw, decodeExactly(Buffer.from(raw, "latin1"), name));
    return known.get(raw);
  };
  // No character's bytes reach past a space, a control character or the punctuation below "0".
  const words = /[\x80-\xff][0-\xff]*/g;
  return decodeExactly(bytes, name) ?? bytes.toString("latin1").replace(words, (word) => decodeWord(word, character));
}

/** `word` has one character for each byte. */
function decodeWord(word: string, character: (raw: string) => string | undefined): string {
  let text = "";
  for (let at = 0; at < word.length; ) {
    let length = 1;
    while (length <= MAX_CHARACTER_BYTES && !character(word.slice(at, at + length))) length++;
    const found = length <= MAX_CHARACTER_BYTES && character(word.slice(at, at + length));
    text += found || String.fromCharCode(STRAY_BASE + word.charCodeAt(at));
    at += found ? length : 1;
  }
  return text;
}

export function encode(text: string, name: string): Buffer {
  const unfit = [...new Set(text)].find((character) => !STRAY.test(character) && !canHold(name, character));
  if (unfit) {
    const code = unfit.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    throw new FileError(
      `The file is in ${name}, which cannot hold "${unfit}" (U+${code}). Nothing was written. Use an escape or another character.`,
    );
  }
  const parts = text.split(STRAY);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - STRAY_BASE) : iconv.encode(part, name))),
  );
}

function canHold(name: string, character: string): boolean {
  return decodeExactly(iconv.encode(character, name), name) === character;
}
