import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

// The two libraries are slow to load, and only bytes that are not UTF-8 need them. `parsePlan` is synchronous, so they
// are required on first use. That also keeps them out of the bundles: they are installed as dependencies.
const load = createRequire(import.meta.url);
const jschardet = (): typeof import("jschardet") => load("jschardet");
export const iconv = (): typeof import("iconv-lite") => load("iconv-lite");

/** What jschardet may answer. Of the others that it knows, some are rare and win on short texts, and iconv-lite lacks some. */
const ENCODINGS = `
  utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
  cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874
  iso8859-1 iso8859-2 iso8859-5 iso8859-7 iso8859-9 iso8859-15
  cp437 cp850 cp866 koi8-r koi8-u mac-roman
  cp932 shift_jis_2004 euc_jis_2004 cp949 euc_kr gb18030 big5hkscs`.match(/\S+/g);

/** As in git, a file is binary if there is a NUL character this near its start. */
const HEAD_BYTES = 8192;

/**
 * The encoding of some bytes, by a name that iconv-lite knows, or `undefined` if they are binary. Valid UTF-8 is
 * "UTF-8". Anything else is in the `declared` charset, such as an HTTP header's, or else in what jschardet detects.
 */
export function detectEncoding(bytes: Uint8Array, declared?: string): string | undefined {
  const head = bytes.subarray(0, HEAD_BYTES);
  // ASCII text in UTF-16 is valid UTF-8 too, with a NUL in every other byte.
  if (isUtf8(bytes) && !head.includes(0)) return "UTF-8";
  const encoding =
    charsetNamed(declared) ??
    jschardet().chardet.detect(head.includes(0) ? bytes : tellingLines(bytes), {
      includeEncodings: ENCODINGS,
      preferSuperset: true,
    }).encoding;
  return encoding && !iconv().decode(head, encoding).includes("\0") ? encoding : undefined;
}

/** The lines that are not ASCII, or may declare an encoding. Given a whole source file, the detector goes by its English. */
function tellingLines(bytes: Uint8Array): Buffer {
  const lines = Buffer.from(bytes).toString("latin1").split("\n");
  return Buffer.from(lines.filter((line) => /[\x80-\xff]|coding|charset/i.test(line)).join("\n"), "latin1");
}

/** A file or a page as text with `\n` line ends and no byte-order mark, or `undefined` if it is binary. */
export function decodeText(file: string | Uint8Array, declared?: string): string | undefined {
  const text = typeof file === "string" ? file : decodeBytes(file, declared);
  if (text === undefined || text.includes("\0")) return undefined;
  return text.replace(/^\ufeff+/, "").replace(/\r{0,2}\n|\r/g, "\n");
}

function decodeBytes(bytes: Uint8Array, declared?: string): string | undefined {
  const encoding = detectEncoding(bytes, declared);
  if (encoding === "UTF-8") return new TextDecoder().decode(bytes);
  return encoding && iconv().decode(bytes, encoding);
}

/** The encoding that a label means on the web, where "iso-8859-1" is windows-1252. `undefined` for an unknown label. */
function charsetNamed(label: string | undefined): string | undefined {
  if (!label) return undefined;
  try {
    const { encoding } = new TextDecoder(label);
    return iconv().encodingExists(encoding) ? encoding : undefined;
  } catch {
    return undefined;
  }
}
