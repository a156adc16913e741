import { say } from "../text/messages/index.ts";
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
    const some = changed.slice(0, MOST_NAMED).join(", ");
    const files = changed.length > MOST_NAMED ? say("and_more", { some, count: changed.length - MOST_NAMED }) : some;
    const of = cut.step ? say("of_step", { step: cut.step }) : "";
    await tellOnce(run, "warning", say("undoneAt" in cut ? "redo_cut" : "undo_cut", { of, files }));
  }
}
