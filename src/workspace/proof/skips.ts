import { compose, type FileChange } from "../../session/changes.ts";
import type { ObjectStore } from "../snapshots/store/object-store.ts";
import { textOf } from "./texts.ts";

/** How the usual runners are told to leave a test out, to expect its failure, or to run only others. */
const SKIP = new RegExp(
  [
    /\b(it|test|describe|suite|context|t|this)\.(concurrent\.)?(skip|todo|only|fails|failing|fixme)\b/,
    /\b(x(it|test|describe)|f(it|describe))\s*\(\s*["'`]|[{,]\s*(skip|todo)\s*:\s*(true|["'`])/,
    /\bmark\.(skip|xfail)\b|\bpytest\.(skip|xfail)\(|\bunittest\.(skip\(|expectedFailure|SkipTest)|@skip\(|\.skipTest\(/,
    /\bskip[iI]f\(\s*(True|true|1)\b|\bcollect_ignore/,
    /#\[ignore\b|\bt\.Skip(f|Now)?\(|@(Disabled|Ignore)\b|\bGTEST_SKIP\b|\bDISABLED_\w|\bmarkTestSkipped\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export async function withNewSkips(store: ObjectStore, changes: FileChange[]): Promise<string[]> {
  const skipsIn = async (version: string | null): Promise<number> =>
    (await textOf(store, version)).match(SKIP)?.length ?? 0;
  const paths = new Set<string>();
  for (const { path, before, after } of compose(changes))
    if ((await skipsIn(after)) > (await skipsIn(before))) paths.add(path);
  return [...paths];
}
