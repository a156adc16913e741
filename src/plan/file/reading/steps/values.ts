/** A list's entries, and whether there was other text among them. */
export interface Entries {
  entries: string[];
  remarks: boolean;
}

const PROGRAMS =
  /^(?:npm|npx|pnpm|yarn|bunx?|node|deno|tsc|tsx|vitest|jest|eslint|python[\d.]*|pytest|uv|poetry|tox|ruff|mypy|cargo|go (?:test|build|vet|run)|make(?! sure| certain)|cmake|ctest|mvn|gradle|dotnet|swift|mix|bundle|rake|rspec|php|composer|docker|git|grep|rg|curl|test -\w|bash|sh|just)(?:\s|$)|^\.\.?\//;

/** The text split into code spans (at odd indexes) and what stands around them. */
export function splitSpans(text: string): string[] {
  const tokens = text.split(/(`+)/);
  const closerOf = new Map<number, number>();
  const nextOfLength = new Map<string | undefined, number>();
  for (let index = tokens.length - 2; index > 0; index -= 2) {
    closerOf.set(index, nextOfLength.get(tokens[index]) ?? -1);
    nextOfLength.set(tokens[index], index);
  }
  const parts: string[] = [];
  let around = "";
  for (let index = 0; index < tokens.length; index++) {
    const closer = closerOf.get(index) ?? -1;
    if (closer < 0) {
      around += tokens[index];
      continue;
    }
    parts.push(
      around,
      tokens
        .slice(index + 1, closer)
        .join("")
        .trim(),
    );
    around = "";
    index = closer;
  }
  return [...parts, around];
}

/** Entries in code spans or quotes, or bare and separated by commas. A bare one counts only if `isEntry` says so. */
export function readEntries(text: string, isEntry: (bare: string) => boolean): Entries {
  const list: Entries = { entries: [], remarks: false };
  const unbracketed = /^\[[^\]]*\]$/.test(text) ? text.slice(1, -1) : text;
  const parts = splitSpans(unbracketed);
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 1) {
      if (part) list.entries.push(part);
      continue;
    }
    for (const bare of splitList(part.replaceAll(" and ", ", "))) {
      if (isEntry(bare)) list.entries.push(bare);
      else if (bare !== "." && bare !== "and") list.remarks = true;
    }
  }
  return list;
}

/** Splits at commas, but not inside the braces of a glob, and takes off quotes. */
export function splitList(text: string): string[] {
  return (text.match(/(?:\{[^{}]{0,200}\}|[^,;，、]){1,5000}/g) ?? [])
    .map((entry) => entry.trim().replace(/^["'“‘](.*)["'”’]$/s, "$1"))
    .filter(Boolean);
}

export function looksLikePath(text: string): boolean {
  return /^[^\s:()]+(?:\(\w+\)\S+)?$/.test(text)
    ? /[./\\*]|file$/.test(text) && text !== "." && !/^n\/a$/i.test(text)
    : /^[^\s:]*\/[^:()]*\.\w+$/.test(text.slice(0, 500));
}

export function looksLikeCommand(text: string): boolean {
  return PROGRAMS.test(text);
}

/** "The page loads" and "that it builds" are for a person to check. No shell can run them. */
export function looksLikeProse(text: string): boolean {
  if (looksLikeCommand(text) || /^\w+ (?:-+\w|[\w./-]{1,200}[./]\w+(?:$| -))/.test(text)) return false;
  return /^(?:\p{Lu}\p{Ll}*(?:\s|$)|[^\0-\x7f]|(?:that|the|an?|all|it|no|none|if|whether|make|ensure|confirm|verify|manual(?:ly)?|n\/a)(?:\s|$))/u.test(
    text,
  );
}

/** The code, where the text is one code span. */
export function soleSpan(text: string): string | undefined {
  const [before, code, after = "", ...more] = splitSpans(text);
  return before === "" && /^[.。]?$/.test(after) && more.length === 0 ? code : undefined;
}
