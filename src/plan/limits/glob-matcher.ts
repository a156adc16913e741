/**
 * Glob matching that never backtracks. Globs come from models and plan files, and the regular expressions that glob
 * libraries make take minutes over `*a*a*a*a*a*a*b`. Here each piece is applied once, to all the places reached so far.
 */

/** Maps the offsets in a path where a piece may start to those where it may end. Both are in rising order. */
type Piece = (path: string, starts: number[]) => number[];

const TOKEN = new RegExp(
  [
    /(?<=^|[/{,])\*\*(?:\/|(?=$|[,}]))|\/\*\*(?=$|[/,}])/, // any number of folders
    /[@+!*?]\([^()]*\)/, // a group
    /\*+(?!\()/,
    /\[[!^]?\]?(?:\[:\w+:\]|[^\]/])*\]|\{\w\.\.\w\}/, // one of some characters
    /[\w.-]+|\\?./,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gsu",
);
const CLASSES: Record<string, string> = {
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  alpha: "a-zA-Z",
  alnum: "a-zA-Z0-9",
};
/** Braces that lie deeper are plain text. */
const MAX_NESTING = 20;

/** Supports `*`, `**`, `?`, `[a-z]`, `{a,b}`, extglobs such as `@(a|b)`, and `\` as an escape. Dots are not special. */
export function compileGlob(glob: string): (path: string) => boolean {
  const whole = sequenceOf(glob);
  return (path) => whole(path, [0]).at(-1) === path.length;
}

function sequenceOf(glob: string): Piece {
  return sequence(glob.match(TOKEN) ?? [], 0);
}

function sequence(tokens: string[], nesting: number): Piece {
  const pieces: Piece[] = [];
  for (let index = 0; index < tokens.length; ) {
    const braces = tokens[index] === "{" && nesting < MAX_NESTING ? bracesAt(tokens, index) : undefined;
    pieces.push(braces ? anyOf(braces.choices.map((one) => sequence(one, nesting + 1))) : pieceOf(tokens[index] ?? ""));
    index = braces?.end ?? index + 1;
  }
  return chain(pieces);
}

function chain(pieces: Piece[]): Piece {
  return (path, starts) => {
    let places = starts;
    for (const piece of pieces) {
      if (places.length === 0) break;
      places = piece(path, places);
    }
    return places;
  };
}

/** `undefined` where the brace is never closed, or holds no comma, as in a template's `{{name}}`. */
function bracesAt(tokens: string[], start: number): { choices: string[][]; end: number } | undefined {
  const choices: string[][] = [];
  for (let index = start + 1, from = index, depth = 0; index < tokens.length; index++) {
    const token = tokens[index];
    if (depth === 0 && (token === "," || token === "}")) {
      choices.push(tokens.slice(from, index));
      from = index + 1;
      if (token === "}") return choices.length > 1 ? { choices, end: from } : undefined;
    } else if (token === "{") depth++;
    else if (token === "}") depth--;
  }
  return undefined;
}

function pieceOf(token: string): Piece {
  if (token === "**") return anything;
  if (token === "**/") return anyOf([nothing, chain([anything, text("/")])]);
  if (token === "/**") return anyOf([nothing, chain([text("/"), anything])]);
  if (/^\*+$/.test(token)) return restOfName;
  if (token === "?") return character(/[^/]/uy);
  if (/^.\(.*\)$/s.test(token)) return group(token.charAt(0), anyOf(token.slice(2, -1).split("|").map(sequenceOf)));
  if (/^\{.\.\..\}$/.test(token)) return characterClass(`[${token[1]}-${token[4]}]`);
  // `[id]` is also a usual name for a folder.
  if (/^\[.+\]$/s.test(token)) return anyOf([characterClass(token), text(token)]);
  return text(token.replace(/^\\(?=.)/s, ""));
}

function group(kind: string, inner: Piece): Piece {
  if (kind === "@") return inner;
  if (kind === "?") return anyOf([nothing, inner]);
  if (kind === "*") return anyOf([nothing, group("+", inner)]);
  if (kind === "!") {
    const others = (path: string, start: number): number[] => {
      const excluded = new Set(inner(path, [start]));
      return restOfName(path, [start]).filter((end) => !excluded.has(end));
    };
    return (path, starts) => starts.reduce<number[]>((ends, start) => union(ends, others(path, start)), []);
  }
  return (path, starts) => {
    const ends = new Set(inner(path, starts));
    for (const end of ends) for (const next of inner(path, [end])) ends.add(next);
    return [...ends].sort((a, b) => a - b);
  };
}

function characterClass(token: string): Piece {
  const members = token
    .slice(1, -1)
    .replace(/\[:(\w+):\]/g, (named, name: string) => CLASSES[name] ?? named)
    .replace(/[\\[\]]/g, "\\$&");
  try {
    return character(new RegExp(`(?!/)[${members.replace(/^!/, "^")}]`, "uy"));
  } catch {
    // A range that runs backwards matches nothing.
    return () => [];
  }
}

function character(sticky: RegExp): Piece {
  return (path, starts) =>
    starts.flatMap((start) => {
      sticky.lastIndex = start;
      return sticky.test(path) ? [sticky.lastIndex] : [];
    });
}

function text(wanted: string): Piece {
  return (path, starts) =>
    starts.filter((start) => path.startsWith(wanted, start)).map((start) => start + wanted.length);
}

function anyOf(pieces: Piece[]): Piece {
  return (path, starts) => pieces.reduce<number[]>((ends, piece) => union(ends, piece(path, starts)), []);
}

const nothing: Piece = (_, starts) => starts;

const anything: Piece = (path, [first = Infinity]) => {
  const ends: number[] = [];
  for (let end = first; end <= path.length; end++) ends.push(end);
  return ends;
};

const restOfName: Piece = (path, starts) => {
  const ends: number[] = [];
  for (const start of starts) {
    if (start <= (ends.at(-1) ?? -1)) continue;
    ends.push(start);
    for (let end = start; end < path.length && path[end] !== "/"; end++) ends.push(end + 1);
  }
  return ends;
};

function union(first: number[], second: number[]): number[] {
  const places: number[] = [];
  for (let a = 0, b = 0; a < first.length || b < second.length; ) {
    const least = Math.min(first[a] ?? Infinity, second[b] ?? Infinity);
    if (first[a] === least) a++;
    if (second[b] === least) b++;
    places.push(least);
  }
  return places;
}
