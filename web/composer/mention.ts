/** The `@` mention that is being typed at the caret. */
export interface Mention {
  start: number;
  end: number;
  query: string;
}

/** How far back to look for the `@`. It is longer than any path, and avoids searching a whole pasted file. */
const REACH = 500;

export function mentionAt(text: string, caret: number): Mention | undefined {
  const typed = /(?<=^|[\s([])@(?:"([^"\n]*)|([^\s"]*))$/.exec(text.slice(Math.max(0, caret - REACH), caret));
  // Text with a colon is a URL, or a path followed by line numbers. Neither is completed.
  if (!typed || typed[0].includes(":")) return undefined;
  const rest = (typed[1] === undefined ? /^[^\s,;)\]]*/ : /^(?:[^"\n]*")?/).exec(text.slice(caret))?.[0] ?? "";
  return { start: caret - typed[0].length, end: caret + rest.length, query: typed[1] ?? typed[2] ?? "" };
}

export function completeMention(text: string, { start, end }: Mention, path: string): { text: string; caret: number } {
  const before = `${text.slice(0, start)}@${/^[\p{L}\p{N}_./-]+$/u.test(path) ? path : `"${path}"`} `;
  return { text: before + text.slice(end).replace(/^ /, ""), caret: before.length };
}

/**
 * Whether Enter may take this path unasked. A search finds the letters of `@override` scattered over some long path,
 * so it must hold the text as typed, or have a name that the text abbreviates.
 */
export function isLikelyMeant(query: string, path: string): boolean {
  const [typed, whole] = [query.toLowerCase(), path.toLowerCase()];
  if (/[./]/.test(typed) || whole.includes(typed)) return true;
  const name = /([^/.]*)[^/]*\/?$/.exec(whole)?.[1] ?? "";
  const left = [...name].reduce((rest, letter) => (rest.startsWith(letter) ? rest.slice(letter.length) : rest), typed);
  return left === "" && name[0] === typed[0] && typed.length * 2 >= name.length;
}
