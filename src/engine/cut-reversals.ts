import { type RunContext, tellOnce } from "./run/context.ts";

const MOST_NAMED = 10;

/** An undo or a redo that a kill or a full disk stopped has changed files, and the steps' states do not show it. */
export async function warnOfCutReversals(run: RunContext): Promise<void> {
  const { work, undone } = run.log.state;
  const redoable = undone.filter(({ key }) => !work.has(key));
  for (const cut of [...work.values(), ...redoable]) {
    if (!cut.writing) continue;
    const now = await run.workspace?.versions(cut.writing.map(({ path }) => path));
    const changed = cut.writing.filter(({ path, after }) => (now?.get(path) ?? null) === after).map(({ path }) => path);
    if (changed.length === 0) continue;
    const more = changed.length > MOST_NAMED ? ` and ${changed.length - MOST_NAMED} more` : "";
    const [verb, advice] =
      "undoneAt" in cut
        ? ["A redo", "Unless you repeat it before the work is done again, those changes count as your own."]
        : ["An undo", "Repeat it to finish it."];
    const what = `${verb}${cut.step ? ` of step ${cut.step}` : ""}`;
    const files = changed.slice(0, MOST_NAMED).join(", ") + more;
    await tellOnce(run, "warning", `${what} was cut short after it had changed ${files}. ${advice}`);
  }
}
