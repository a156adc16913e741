import { isUtf8 } from "node:buffer";

/** How a file's bytes stand for text. Encoding what was decoded gives back the very same bytes. */
export interface Encoding {
  name: string;
  /** A BOM stays in the text. A byte that is no character becomes a lone surrogate, which `encode` turns back. */
  decode(bytes: Buffer): string;
  /** Throws a `FileError` at a character that the encoding cannot hold. */
  encode(text: string): Buffer;
}

const SAMPLE_BYTES = 8192;
const UNLIKE_TEXT = /[^\P{C}\p{Cf}\t\n\f\r]/u;

export const UTF8: Encoding = {
  name: "UTF-8",
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
};

const UTF16LE: Encoding = {
  name: "UTF-16LE",
  decode: (bytes) => bytes.toString("utf16le"),
  encode: (text) => Buffer.from(text, "utf16le"),
};

const UTF16BE: Encoding = {
  name: "UTF-16BE",
  decode: (bytes) => UTF16LE.decode(Buffer.from(bytes).swap16()),
  encode: (text) => UTF16LE.encode(text).swap16(),
};

/** The encoding of a file's bytes, or `undefined` where they are not text. */
export async function detectEncoding(bytes: Buffer): Promise<Encoding | undefined> {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const marked = bytes.length % 2 === 0 && [UTF16LE, UTF16BE].find((wide) => startsWithBom(sample, wide));
  if (marked) return marked.decode(sample).includes("\0") ? undefined : marked;
  if (sample.includes(0)) return bytes.length % 2 === 0 ? unmarkedUtf16(sample) : undefined;
  if (isUtf8(bytes)) return UTF8;
  const controls = sample.filter((byte) => byte < 9 || (byte > 13 && byte < 26)).length;
  if (controls > sample.length / 50) return undefined;
  return legacyEncoding(bytes);
}

async function legacyEncoding(bytes: Buffer): Promise<Encoding> {
  const [{ guessCodePage }, { decode, encode }] = await Promise.all([
    import("./code-page.ts"),
    import("./legacy-encoding.ts"),
  ]);
  const name = guessCodePage(bytes);
  return { name, decode: (content) => decode(content, name), encode: (text) => encode(text, name) };
}

function startsWithBom(bytes: Buffer, encoding: Encoding): boolean {
  return encoding.decode(bytes.subarray(0, 2)) === "\ufeff";
}

/** Text in any script has some ASCII, if only spaces and line ends, and the wrong byte order has next to none. */
function unmarkedUtf16(sample: Buffer): Encoding | undefined {
  const asciiShare = (encoding: Encoding): number => {
    const text = encoding.decode(sample).replace(/[\ud800-\udbff]$/, "");
    const share = text.replace(/[^\t-~]/g, "").length / text.length;
    return !UNLIKE_TEXT.test(text) && (share > 0.5 || /[ \n]/.test(text)) ? share : 0;
  };
  const [little, big] = [asciiShare(UTF16LE), asciiShare(UTF16BE)];
  if (little === 0 && big === 0) return undefined;
  return little >= big ? UTF16LE : UTF16BE;
}
