// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const ESCAPE_SEQUENCES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** What a program printed, without its escape codes. It drops text, so anything else is shown through `display.ts`. */
export function plainText(text: string): string {
  return text.replace(ESCAPE_SEQUENCES, "").replaceAll("\r\n", "\n").replace(CONTROLS, "\ufffd");
}

/** The first line, cut to a length. */
export function headline(text: string, length: number): string {
  const line = text.trim().split("\n", 1)[0]?.trim() ?? "";
  return line.length > length ? `${[...line.slice(0, length * 2)].slice(0, length - 1).join("")}…` : line;
}

/** Keeps the head and the tail of a text that is longer than `length`. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}

/** "1 step", "2 steps". */
export function count(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "12,345". The first `toLocaleString` of a process takes 20 ms. */
export function figure(amount: number): string {
  return String(amount).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export const LEAST_DOLLARS = 0.0001;

/** US dollars. An amount under ten cents keeps two digits that count, so that it never reads as nothing. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < LEAST_DOLLARS) return `<$${LEAST_DOLLARS}`;
  const decimals = amount >= 0.1 ? 2 : amount >= 0.01 ? 3 : 4;
  return `$${amount.toFixed(decimals).replace(/(\.\d\d\d*?)0+$/, "$1")}`;
}
