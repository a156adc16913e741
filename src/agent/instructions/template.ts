import type { Entry } from "./catalog.ts";

/** Neither an escaped `$`, nor a price such as $1.50. */
const PLACEHOLDER = /(?<![\\$])\$(?:\{(CLAUDE_\w+)\}|ARGUMENTS\[(\d+)\]|(\d+)(?![.,]?\d)|([A-Za-z_]\w*))/g;
const WORD = /(?:[^\s="'“]+=)?(?:"[^"]*"|'[^']*'|“[^”]*”)(?!\S)|\S+/g;
const INLINE_SHELL = /(?:^|\s)!`[^`\n]+`|^[ \t]*```!/m;

const NOT_RUN =
  "The commands marked with ! below have not been run. Where you need their output, run them with run_command, or say that you cannot.";

interface Call {
  root: string;
  session: string;
  /** What the user typed after the name. A skill that the model reads has none, and keeps those placeholders. */
  words?: string;
}

/** What the model is given for a skill or a command. No shell command in it is run: the model's own go through the sandbox. */
export function instructionsOf(entry: Entry, call: Call): string {
  const { kind, folder, document } = entry;
  const where = `The skill's folder is ${folder}. Paths in it start there. Read its files with read_skill, and run its scripts by their full path.`;
  const notes = [kind === "skill" && where, hasInlineShell(entry) && NOT_RUN];
  return [...notes, filledIn(entry, call) || document.text("description")].filter(Boolean).join("\n\n");
}

export function hasInlineShell({ document }: Entry): boolean {
  return INLINE_SHELL.test(document.body);
}

/** In one pass, so that a `$1` among the arguments stays as it was typed. A placeholder with no value stays too. */
export function filledIn({ document, folder }: Entry, { root, session, words: typed }: Call): string {
  const words = (typed?.match(WORD) ?? []).map((word) => word.replace(/^([^\s="'“]+=)?["'“](.*)["'”]$/s, "$1$2"));
  const values = new Map([
    ...words.flatMap((word) =>
      [...word.matchAll(/^([A-Z][A-Z\d_]*)=(.*)$/gs)].map(([, key, value]) => [key, value] as const),
    ),
    ...document.list("arguments", /[\s,]+/).map((name, index) => [name, words[index]] as const),
    ["ARGUMENTS", typed],
    ["CLAUDE_SKILL_DIR", folder],
    ["CLAUDE_PROJECT_DIR", root],
    ["CLAUDE_SESSION_ID", session],
  ]);
  // Claude Code counts from $0. Codex, OpenCode and files written for earlier Claude Code count from $1.
  const first = /\$0(?!\d|\.\d)|\$ARGUMENTS\[0\]/.test(document.body) ? 0 : 1;
  return document.body.replace(PLACEHOLDER, (written, variable, index, position, name) => {
    if (index !== undefined) return words[Number(index)] ?? written;
    if (position !== undefined) return words[Number(position) - first] ?? written;
    return values.get(variable ?? name) ?? written;
  });
}
