import { compose, type FileChange } from "../../session/changes.ts";
import type { ObjectStore } from "../snapshots/store/object-store.ts";
import { textOf } from "./texts.ts";

/** How the usual runners are told to leave a test out, to expect its failure, or to run only others. */
const SKIP = new RegExp(
  [
    /\b(it|test|describe|suite|context|t|this)\.(concurrent\.)?(skip|todo|only|fails|failing|fixme)\b/,
    /\b(x(it|test|describe)|f(it|describe))\s*\(\s*["'`]|[{,]\s*(skip|todo)\s*:\s*(true|["'`])/,
    /\bmark\.(skip|xfail)\b|\bpytest\.(skip|xfail)\(|\bunittest\.(skip\(|expectedFailure|SkipTest)|@skip\(|\.skipTest\(/,
    /\bskip[iI]f\(\s*(True|true|1)\b|\bcollect_ignore|\bpytest\.exit\(|\bos\._exit\(0/,
    /#\[ignore\b|\bt\.Skip(f|Now)?\(|@(Disabled|Ignore)\b|\bGTEST_SKIP\b|\bDISABLED_\w|\bmarkTestSkipped\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** A line that makes the rest of itself, or the next line, depend on something. */
const CONDITION = /^(\} *)?(if|elif|else if|except|catch)\b(?![ (]*(true|True|1)\b)/;

/** The lines of a text that leave a test out whatever the platform. */
export function skipsIn(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  const isConditional = (line: string, previous = ""): boolean =>
    CONDITION.test(line) || (CONDITION.test(previous) && /[:{)]$/.test(previous));
  return lines.filter((line, index) => SKIP.test(line) && !isConditional(line, lines[index - 1]));
}

/** A skip that only moved, as when its file is renamed or split, is not new. */
export async function withNewSkips(store: ObjectStore, changes: FileChange[]): Promise<string[]> {
  const files = [];
  for (const { path, before, after } of compose(changes)) {
    const [was, now] = [skipsIn(await textOf(store, before)), skipsIn(await textOf(store, after))];
    const added = now.filter((line) => !takeFrom(was, line));
    files.push({ path, removed: was, added: added.length > was.length ? added : [] });
  }
  const removed = files.flatMap((file) => file.removed);
  return files.filter(({ added }) => added.some((line) => !takeFrom(removed, line))).map(({ path }) => path);
}

function takeFrom(lines: string[], line: string): boolean {
  const index = lines.indexOf(line);
  if (index >= 0) lines.splice(index, 1);
  return index >= 0;
}
