import { analyse } from "chardet";
import iconv from "iconv-lite";

const SAMPLE_BYTES = 16_384;
const DECLARATION = /(?:coding|charset)\s*[:=]\s*["']?((?:windows|cp|iso|latin|koi8|shift|euc|gb|big5)[\w-]*)/i;
const UTF8_CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
const SHIFT_JIS_PAIRS = /(?:[\x81-\x9f][\x40-\xfc]){3,}/;

/** What chardet may answer, and the code page to take for it: Windows' own are supersets, and far more usual. */
const LATIN: Record<string, string> = {
  "ISO-8859-1": "windows-1252",
  "windows-1252": "windows-1252",
  "ISO-8859-2": "ISO-8859-2",
  "windows-1250": "windows-1250",
  "ISO-8859-9": "windows-1254",
  "windows-1254": "windows-1254",
};
const OTHER_SCRIPTS: Record<string, string> = {
  "windows-1251": "windows-1251",
  "KOI8-R": "KOI8-R",
  "ISO-8859-5": "ISO-8859-5",
  "ISO-8859-7": "ISO-8859-7",
  "windows-1253": "windows-1253",
  "ISO-8859-8": "windows-1255",
  "windows-1255": "windows-1255",
  "windows-1256": "windows-1256",
  Shift_JIS: "Shift_JIS",
  "EUC-JP": "EUC-JP",
  "EUC-KR": "EUC-KR",
  GB18030: "GB18030",
  Big5: "Big5",
};
/** Below this, chardet has too little text to go on. */
const MIN_CONFIDENCE = 15;

/** The likeliest encoding of text that is not valid UTF-8. It is UTF-8 all the same where only stray bytes spoil it. */
export function guessCodePage(bytes: Buffer): string {
  const raw = bytes.toString("latin1");
  const sample = linesBeyondAscii(raw);
  const strays = countHighBytes(sample.replace(UTF8_CHARACTER, ""));
  if (raw.startsWith("\xef\xbb\xbf") || strays < countHighBytes(sample) * 0.4) return "UTF-8";
  const declared = DECLARATION.exec(raw.slice(0, 1024))?.[1];
  if (declared && iconv.encodingExists(declared)) return declared;
  // Latin scripts have an accent here and there; in the others, whole words lie beyond ASCII.
  const runs = sample.match(new RegExp(`${SHIFT_JIS_PAIRS.source}|[\\x80-\\xff]{3,}`, "g")) ?? [];
  if (countHighBytes(runs.join("")) < countHighBytes(sample) / 2) return likeliest(sample, LATIN) ?? "windows-1252";
  return likeliest(sample, OTHER_SCRIPTS) ?? (SHIFT_JIS_PAIRS.test(sample) ? "Shift_JIS" : "windows-1251");
}

/** Code around the words would drown them out. */
function linesBeyondAscii(raw: string): string {
  let sample = "";
  for (const { 0: rest, index } of raw.matchAll(/[\x80-\xff][^\n]{0,500}/g)) {
    const lead = /[A-Za-z ]*$/.exec(raw.slice(Math.max(0, index - 60), index))?.[0];
    sample += `${lead}${rest} `;
    if (sample.length > SAMPLE_BYTES) break;
  }
  return sample;
}

function countHighBytes(raw: string): number {
  return raw.replace(/[^\x80-\xff]/g, "").length;
}

function likeliest(sample: string, choices: Record<string, string>): string | undefined {
  const best = analyse(Buffer.from(sample, "latin1")).find(({ name }) => name in choices);
  return best && best.confidence >= MIN_CONFIDENCE ? choices[best.name] : undefined;
}
