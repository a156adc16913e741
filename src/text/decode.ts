const MARKS: [encoding: string, bytes: number[]][] = [
  ["utf-32le", [0xff, 0xfe, 0, 0]],
  ["utf-32be", [0, 0, 0xfe, 0xff]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
];

const WESTERN = /(?<![^\0-\x7f]{2})[à-ïñ-öø-üßÀÁÄÇÉÍÓÖÚÜœ¿¡]|[–—‘’“”„…•«»€£°§·×\u00a0]/g;
const CYRILLIC = /(?<![a-zA-Z])(?:[А-ЯЁ]?[а-яёіїєґ]+)(?![a-zA-Z])|[–—«»№]/g;

/** Each legacy code page, with what ordinary text in it mostly consists of beyond ASCII. A tie goes to the earlier. */
const CODE_PAGES: [encoding: string, usual: RegExp][] = [
  ["windows-1252", WESTERN],
  ["shift_jis", /[ぁ-ヿ、。]+[一-鿿]{0,3}|[一-鿿]{1,4}(?=[ぁ-ヿ])/g],
  ["gbk", /[一-鿿]{0,4}[的一是在不了有和个为上中到用加新行步件试改数置，。：、][一-鿿]{0,3}/g],
  ["big5", /[一-鿿]{0,4}[的一是在不了有和個為上中到用加新行步件試改數置，。：、][一-鿿]{0,3}/g],
  ["euc-kr", /[가-힣]{0,4}[이다는을를에의가하고기한로트스정성계][가-힣]{0,3}/g],
  ["windows-1251", CYRILLIC],
  ["ibm866", CYRILLIC],
  ["koi8-r", CYRILLIC],
  ["windows-1250", /(?<![^\0-\x7f]{3})[áäąćčďéęěíłńňóöőřśšťúůüűýźżžăâîşţ]|(?<![a-zA-Z])[ČŁŘŚŠŻŽ]|[–—“”„…]/g],
  ["macintosh", WESTERN],
];

const SAMPLE_BYTES = 16_384;

/**
 * A file that someone saved from an editor, as text with `\n` line ends and no byte-order mark, or `undefined` if it
 * is binary. What is not Unicode is read in the code page in which it looks most like ordinary text.
 */
export function decodeText(file: string | Uint8Array): string | undefined {
  const text = typeof file === "string" ? file : decodeBytes(file);
  if (text === undefined || text.includes("\0")) return undefined;
  return text.replace(/^\ufeff+/, "").replace(/\r{0,2}\n|\r/g, "\n");
}

function decodeBytes(bytes: Uint8Array): string | undefined {
  const wide = MARKS.find(([, mark]) => mark.every((byte, index) => bytes[index] === byte))?.[0] ?? bareUtf16(bytes);
  if (wide) return wide.startsWith("utf-32") ? decodeUtf32(bytes, wide === "utf-32le") : decode(bytes, wide);
  const text = decode(bytes, "utf-8");
  if (!text.includes("\ufffd")) return text;
  // UTF-8 with a damaged byte is still UTF-8: other encodings seldom form valid sequences.
  if (countOf(text, /[^\0-\x7f\ufffd]+/g) >= countOf(text, /\ufffd+/g) || isUtf8(bytes)) return text;
  const controls = bytes.subarray(0, SAMPLE_BYTES).filter((byte) => byte < 9 || (byte > 13 && byte < 26));
  return controls.length > 0 ? undefined : decode(bytes, likeliestCodePage(bytes));
}

/** Spaces, digits and line ends put zeros in every other byte, whatever the script. */
function bareUtf16(bytes: Uint8Array): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) <= Math.max(4 * Math.min(even, odd), sample.length / 20)) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

function likeliestCodePage(bytes: Uint8Array): string {
  const start = bytes.findIndex((byte) => byte > 0x7f);
  const sample = bytes.subarray(Math.max(start - 1, 0), start + SAMPLE_BYTES);
  const scored = CODE_PAGES.map(([encoding, usual]) => {
    const text = decode(sample, encoding);
    return { encoding, share: countOf(text, usual) / countOf(text, /[^\0-\x7f]+/g) };
  });
  return scored.reduce((best, next) => (next.share > best.share ? next : best)).encoding;
}

function decode(bytes: Uint8Array, encoding: string): string {
  // Streaming avoids the short cut by which some versions of Node read windows-1252 as Latin-1.
  const decoder = new TextDecoder(encoding);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const points = Array.from({ length: bytes.length >> 2 }, (_, index) => view.getUint32(index * 4, littleEndian));
  return points.map((point) => (point > 0x10ffff ? "\0" : String.fromCodePoint(point))).join("");
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

function countOf(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, "").length;
}
