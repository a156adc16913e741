import type { StepStatus } from "../../../plan.ts";

/** The kind of marker that makes a line a list item. */
export type Style = "label" | "bold number" | "number" | "box" | "outline" | "row" | "letter" | "bullet";

export interface Marker {
  style: Style;
  /** The word of a label such as `Step 2`, in lower case. */
  word?: string;
  /** As written, but with ASCII digits where there are such: `2`, `2.1`, `二`. */
  count?: string;
  /** Absent where it has no checkbox. */
  status?: StepStatus;
  /** Its box is followed by a star, as Kiro writes an optional task. */
  optional?: boolean;
  title: string;
}

const BULLET = /^(?:[-*+–—]\s+|[-*](?=\[[ xX]\]\s)|[•◦▪●‣・·]\s*)/;
const BOX = /^(?:\\?\[([\sxXхХ✓✔~/>-]?)\\?\](?![([])|([☐☑☒])\ufe0f?)\s*/;
const EMPHASIS = /^(?:\*\*|__)/;
const DECORATION = /^(?:\p{Extended_Pictographic}[\ufe0f\u200d]{0,2}\s{0,2}){1,4}/u;
const HAN = "[一二三四五六七八九十]{1,3}";
const NUMBER = new RegExp(
  `^(?:[(（[](\\p{Nd}{1,4})[)）\\]]|(\\p{Nd}{1,4})(?:\\.?\\)|\\\\?[.．](?!\\p{Nd})|[）、]|[:：](?!\\p{Nd})|\\s[-–—](?=\\s)|\\ufe0f?\\u20e3)|(${HAN})、|([①-⑳]))\\s*`,
  "u",
);
const OUTLINE = /^(\d{1,3}(?:\.\d{1,3}){1,3})[.)]?\s+/;
const LETTER = /^\(?([a-zA-Z]|[IVX]{2,5})[.)]\s+/;
const ROW = /^\|\s*(\d{1,4})\.?\s*\|/;
const SEPARATOR = /^\s*(?:[:：.)、]|[-–—](?=\s)|[–—])\s*/;
const LABEL = new RegExp(
  `^(?:第\\s?(?<han>\\d{1,4}|${HAN})\\s?(?<unit>步|阶段)|(?<before>\\d{1,4})\\s?(?<after>단계)|` +
    "(?<word>[\\p{L}\\p{M}]{1,20})(?:\\s{0,2}[#№]?\\s?(?<digits>\\p{Nd}{1,4}(?:\\.\\d{1,3}){0,2}(?:[+&–-]\\d{1,2}|[a-fA-F](?!\\p{L}))?)(?!\\p{Nd})|" +
    `\\s(?<name>[A-Z]|[IVX]{2,4}|[Oo]ne|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix|[Ss]even|[Ee]ight|[Nn]ine|[Tt]en)(?!\\p{L})|(?<=步骤|阶段)(?<numeral>${HAN})))`,
  "u",
);

/** The marker that starts a line, if any. In a heading, a label needs no punctuation after it. */
export function readMarker(line: string, inHeading = false): Marker | undefined {
  const text = line.trim();
  const bullet = BULLET.exec(text)?.[0] ?? "";
  const starred = /^(\[.\])\\?\*\s(.*)$/s.exec(text.slice(bullet.length));
  const unstarred = starred && readMarker(`${bullet}${starred[1]} ${starred[2]}`, inHeading);
  if (unstarred?.status) return { ...unstarred, optional: true };
  const first = takeBox(text.slice(bullet.length));
  const counted = readCount(first.rest, inHeading);
  if (!counted) {
    if (first.status) return { style: "box", status: first.status, title: first.rest };
    return bullet && /[^\s*-]/.test(first.rest) ? { style: "bullet", title: first.rest } : undefined;
  }
  // `- A. Smith` and `- Node 20: …` are bullets whose text only looks like numbering.
  if ((bullet || first.status) && counted.style !== "number" && counted.style !== "outline") {
    const style = first.status ? "box" : "bullet";
    return { ...counted, style, status: first.status, title: first.rest };
  }
  const second = first.status ? first : takeBox(counted.title);
  const title = first.status ? counted.title : second.rest;
  return { ...counted, style: first.status ? "box" : counted.style, status: second.status, title };
}

/** A title without the emphasis that opens it, or a `Step 2:` that repeats its number. */
export function plainTitle({ title }: Marker, isStepWord: (word: string) => boolean): string {
  const inner = readCount(title, false);
  return withoutEmphasis(inner?.word && isStepWord(inner.word) && inner.title ? inner.title : title);
}

export function withoutEmphasis(text: string): string {
  return text.replace(/^\*\*(?![/\s])(.+?)\*\*(?!\/)|^__(.+?)__(?=$|[\s:])/s, "$1$2").trim();
}

function takeBox(text: string): { status?: StepStatus; rest: string } {
  const box = BOX.exec(text);
  if (!box) return { rest: text };
  const sign = box[1] ?? box[2] ?? "";
  const rest = text.slice(box[0].length);
  if (sign === "-") return { status: "skipped", rest };
  return { status: /[xXхХ✓✔☑☒]/.test(sign) ? "completed" : "pending", rest };
}

function readCount(written: string, inHeading: boolean): Marker | undefined {
  const plain = written.replace(DECORATION, "");
  const emphasis = EMPHASIS.exec(plain)?.[0] ?? "";
  const text = plain.slice(emphasis.length).replace(DECORATION, "");
  const titleAfter = (length: number): string => {
    const rest = text.slice(length);
    if (!emphasis) return rest.replace(SEPARATOR, "").trim();
    return rest.replace(emphasis, "").replace(SEPARATOR, "").trim();
  };
  for (const [style, pattern] of [
    ["outline", OUTLINE],
    ["number", NUMBER],
    ["letter", LETTER],
  ] as const) {
    const match = pattern.exec(text);
    if (!match) continue;
    const count = match.slice(1).join("").normalize("NFKC");
    if (!emphasis) return { style, count, title: text.slice(match[0].length) };
    return { style: style === "number" ? "bold number" : style, count, title: titleAfter(match[0].length) };
  }
  const row = ROW.exec(text);
  if (row) return { style: "row", count: row[1], title: cellsOf(text.slice(row[0].length)).join(" — ") };

  const label = LABEL.exec(text);
  if (!label?.groups) return undefined;
  const { han, unit, before, after, word, digits, name, numeral } = label.groups;
  const rest = text.slice(label[0].length);
  // `**Phase 2 is blocked** until then` is a sentence.
  const standsOut = inHeading || (emphasis !== "" && !/^ \p{Ll}[^*]{0,200}\*\* \p{Ll}/u.test(rest));
  const setApart = rest === "" || SEPARATOR.test(rest) || (standsOut && /^[\s*_]/.test(rest));
  if (!setApart && !(/^\s/.test(rest) && /[\p{sc=Han}\p{sc=Hangul}\p{sc=Katakana}]/u.test(label[0]))) return undefined;
  return {
    style: "label",
    word: (word ?? unit ?? after)?.toLowerCase(),
    count: (digits ?? name ?? numeral ?? han ?? before)?.normalize("NFKC"),
    title: titleAfter(label[0].length),
  };
}

function cellsOf(row: string): string[] {
  return row
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim())
    .filter(Boolean);
}
