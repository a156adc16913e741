/** One word of a command. */
export interface Word {
  /** With its quotes removed; as written where it is dynamic. */
  text: string;
  /** The shell may turn a `pattern` into other words. A `dynamic` word holds a variable or a substitution. */
  kind: "literal" | "pattern" | "dynamic";
}

/** Single quotes, double quotes in which nothing expands, an escaped character, or bare characters. */
const PIECE = /'([^']*)'|"((?:[^"\\$`]|\\[\s\S]|\$(?=["|) /]))*)"|\\([^\n])|([^\s'"\\$`;&|<>()]+|\$$)/gy;
const EXPANDS = /[*?[]|^[^{]*\{.*(,|\.\.)/;
const HEREDOC = /^<<-? ?(['"]?)(\w+)\1\n([\s\S]*)\n\2$/;
const CAT_OF_HEREDOC = /^"\$\(cat (<<[\s\S]*?)\n[ \t]*\)"$/;

/** Reads a word from its source text, so that whether it is literal does not depend on how tree-sitter parsed it. */
export function wordOf(source: string): Word {
  const message = heredocText(CAT_OF_HEREDOC.exec(source)?.[1] ?? "");
  // The Bash of macOS ends a substitution at a bracket in its here-document, and expands what follows.
  if (message !== undefined && !(process.platform === "darwin" && /[$`"]/.test(message))) {
    return { text: message, kind: "literal" };
  }
  let [text, bare, length] = ["", "", 0];
  for (const [piece, single, double, escaped, plain] of source.matchAll(PIECE)) {
    text += single ?? double?.replace(/\\([$`"\\])|\\\n/g, "$1") ?? escaped ?? plain;
    bare += plain ?? "";
    length += piece.length;
  }
  if (length < source.length) return { text: source, kind: "dynamic" };
  return { text, kind: EXPANDS.test(bare) ? "pattern" : "literal" };
}

/** The text of a here-document in which nothing expands, and after whose opening nothing follows on the line. */
export function heredocText(source: string): string | undefined {
  const [, quote, end, body] = HEREDOC.exec(source) ?? [];
  if (end === undefined || body === undefined) return undefined;
  const endsEarly = body.split("\n").some((line) => line.trimStart().startsWith(end));
  return endsEarly || (!quote && /[$`\\]/.test(body)) ? undefined : body;
}

export function isOption(word: string): boolean {
  return word.startsWith("-") && word !== "-";
}

export function isAssignment(word: string): boolean {
  return /^[A-Za-z_]\w*\+?=/.test(word);
}
