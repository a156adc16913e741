// How text from a model, a file or a user is shown. Nothing here drops a character without saying so.
//
//   exactText, exactList   a command, a check, a path or a limit: whatever a person approves
//   visibleText            prose
//   visibleLine            prose within one of Waymark's own lines, such as a title
//   quotedText             the model's prose among Waymark's own lines
//
// What a program printed goes through `plainText` instead, which drops its colour codes.

/** Characters that show as nothing or as a plain space, move the cursor, or reorder the text. */
const HIDDEN = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** Those that ordinary writing needs: other spaces, and a joiner, a selector or a direction mark in an emoji or a script. */
const WRITING =
  /\p{Zs}|(?<=[^\0-\x7f\p{Default_Ignorable_Code_Point}]\ufe0f?)(?:[\u061c\u200c-\u200f]|\ufe0e|\ufe0f)|\ufe0f(?=\u20e3)/uy;
const MARK = /⟨U\+([0-9A-F]{4,5})⟩/g;
/** GitHub Actions obeys `::name` after any indentation, and `##[` anywhere in a line. Azure obeys `##vso[`. */
const LOG_COMMAND =
  /:(?=:(?:[a-z]+-[a-z-]+|debug|notice|warning|error|group|endgroup|echo)(?: |::))(?<=^\s*:)|(?<=#)#(?=(?:vso)?\[)/gim;

/** "⟨U+001B⟩". */
function mark(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/**
 * Every hidden character is marked, and each line break has a "⏎" before it, so that no line can pass for one of
 * Waymark's. Blank space that could push the rest out of sight is counted. Apply it once.
 */
export function exactText(text: string): string {
  return markHidden(text)
    .replaceAll("⏎", mark)
    .replace(/\s{5,}/g, countedIfLong)
    .replaceAll("\n", " ⏎\n");
}

function countedIfLong(space: string): string {
  const breaks = space.split("\n").length - 1;
  if (breaks > 4) return `\n⟨${breaks - 1} blank lines⟩\n`;
  return space.replace(/[ \t]{41,}/g, (run) => ` ⟨${run.length} blanks⟩ `);
}

/** Entries with commas between them. One that could be taken for several is in quotes. */
export function exactList(entries: string[]): string {
  return entries.map((entry) => exactText(/,\s|^"|\n/.test(entry) ? JSON.stringify(entry) : entry)).join(", ");
}

/** Hidden characters are marked, except where a script or an emoji needs them. Applying it twice changes nothing. */
export function visibleText(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(HIDDEN, (character, at: number, whole: string) => {
    WRITING.lastIndex = at;
    return WRITING.test(whole) ? character : mark(character);
  });
}

export function visibleLine(text: string): string {
  return visibleText(text).replace(/\s+/g, " ").trim();
}

/** Each line has a bar before it. */
export function quotedText(text: string): string {
  return visibleText(text.trimEnd())
    .split("\n")
    .map((line) => `│ ${line}`.trimEnd())
    .join("\n");
}

/** Marks one character of whatever a CI runner would take for a command to itself. */
export function withoutLogCommands(text: string): string {
  return text.replace(LOG_COMMAND, mark);
}

/** Whether a Markdown renderer may leave some of this text out: HTML, a link's target, or words after a fence. */
export function markdownMayHide(text: string): boolean {
  return /<[a-z!?/]|\][(:]|(?:```|~~~)[\w+#-]*[ \t]+\S/i.test(text);
}

export function hasHidden(text: string): boolean {
  return text.search(HIDDEN) >= 0;
}

/** Text for a file that people read and Waymark reads back, with `fromMarks`. `code` is marked as `exactText` would. */
export function toMarks(text: string, kind: "code" | "prose"): string {
  const escaped = text.replace(MARK, (written) => mark("⟨") + written.slice(1));
  return kind === "code" ? markHidden(escaped) : markUnclosedHtml(visibleText(escaped));
}

/** Where Markdown is rendered, a comment or a `<details>` that is never closed hides the rest of the file. */
function markUnclosedHtml(text: string): string {
  const lastEnd = { comment: text.lastIndexOf("-->"), details: text.search(/<\/details>(?!.*?<\/details>)/is) };
  return text.replace(/<(?=(!--)|details\b)/gi, (bracket, comment: string | undefined, at: number) =>
    at > lastEnd[comment ? "comment" : "details"] ? mark(bracket) : bracket,
  );
}

/** Reads only the marks that Waymark writes, so that no mark can stand for a line break or a `;`. */
export function fromMarks(text: string): string {
  return text.replace(MARK, (written, hex: string) => {
    const character = String.fromCodePoint(Number.parseInt(hex, 16));
    return hasHidden(character) || "⟨#:<".includes(character) ? character : written;
  });
}

function markHidden(text: string): string {
  return text.replace(HIDDEN, mark);
}
