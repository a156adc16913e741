/** Fewer lines than this are quicker to write out than to leave out. */
const LEAST_LOST = 15;
/** A remark with no ellipsis counts only where it comes last, or with hardly any other new line. */
const MOST_BESIDE_REMARK = 2;

/** Three dots that spread or type nothing: not `...rest`, `f(args...)` or `[...]int`. */
const ELLIPSIS =
  /^[^\p{L}\p{N}]*(?:…|\.{3}(?![\w$[({\]]))|(?:^|\s)(?:#|\/\/|\/\*|--|;|%|<!--).*(?:…|\.{3})|\p{L}(?:…|\.{3})$/u;
const COMMENT = /^(?:#(?![#!]|include|define|if|endif|pragma)|\/\/|\{?\/\*|--|;|%|<!--|\(\*|rem\s).*\p{L}/iu;
const IN_BRACKETS = /^[*_]*[([<（【][\p{L}\p{N}]+[\s\p{sc=Han}][\p{L}\p{N}\p{M}\s,.'-]*[)\]>）】][*_]*$/u;

export interface Elision {
  /** The line that stands for the lost ones. */
  placeholder: string;
  /** The lines of the old text that it replaces, counted from 1. */
  first: number;
  last: number;
}

/**
 * A place where a rewrite drops a run of lines and leaves a remark such as "… rest unchanged". It goes by the remark's
 * form and by what is lost, not by its words, so the language does not matter.
 */
export function findElision(was: string, now: string): Elision | undefined {
  const [before = [], after = []] = [was, now].map((text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => line.trim()),
  );
  const known = new Set(before);
  const kept = new Set(after);
  const anchors = linesThatOccurOnce(before);
  let from = 0;
  let written: string[] = [];
  // Each anchor, and then the end, closes a stretch of the new text, which is compared with the same stretch of the old.
  for (const line of [...after, undefined]) {
    const to = line === undefined ? before.length : anchors.get(line);
    if (to === undefined) {
      if (line) written.push(line);
      continue;
    }
    const placeholder = placeholderAmong(written.filter((other) => !known.has(other)));
    const gone = placeholder ? before.slice(from, to).filter((old) => old && !(anchors.has(old) && kept.has(old))) : [];
    if (placeholder && gone.length - written.length >= LEAST_LOST) return { placeholder, first: from + 1, last: to };
    from = to + 1;
    written = [];
  }
  return undefined;
}

function linesThatOccurOnce(lines: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [index, line] of lines.entries()) places.set(line, places.has(line) ? -1 : index);
  return new Map([...places].filter(([line, index]) => line && index >= 0));
}

function placeholderAmong(added: string[]): string | undefined {
  const short = added.filter((line) => line.length <= 200);
  const isRemark = (line: string): boolean => COMMENT.test(line) || IN_BRACKETS.test(line);
  const alone = added.length <= 1 + MOST_BESIDE_REMARK;
  return short.find((line) => ELLIPSIS.test(line)) ?? (alone ? short : short.slice(-1)).find(isRemark);
}
