import type { RunningHooks } from "../../session/hooks.ts";
import type { Effects, NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import { ALL_LINES, hashIn, linesSeen, type Seen, seenAs } from "../../session/seen.ts";
import { exactList } from "../../text/display.ts";
import { english, say } from "../../text/messages/index.ts";
import type { Mark, Workspace } from "../ports.ts";
import { laneIn, type RunContext } from "../run/context.ts";

const MOST_NAMED = 10;
const LONGEST_DIFF = 6000;

/** What changed since these marks, which may cover the same file. */
export async function effectsOfMarks(
  marks: Mark[],
  effectsOf: (mark: Mark) => Promise<Effects | undefined>,
): Promise<Effects | undefined> {
  const found: Effects[] = [];
  for (const mark of marks) found.push((await effectsOf(mark)) ?? { changes: [], beyond: [] });
  const changes = new Map(found.flatMap(({ changes }) => changes).map((change) => [change.path, change]));
  const beyond = new Set(found.flatMap((effects) => effects.beyond));
  return changes.size > 0 ? { changes: [...changes.values()], beyond: [...beyond] } : undefined;
}

/**
 * Tells the user and the model what hooks have changed. The model gets the diff of the files that it knows, and may
 * then go on editing them as if it had read them again.
 */
export async function reportEffects(
  run: RunContext,
  workspace: Workspace,
  { event, scope }: RunningHooks,
  { changes, beyond }: Effects,
): Promise<{ seen: Record<string, Seen>; events: NewEvent[] }> {
  const known = laneIn(run).seen;
  const ofKnown = changes.filter(({ path }) => known.has(path));
  const diff = ofKnown.length <= MOST_NAMED ? await workspace.diff(ofKnown) : undefined;
  const shown = diff !== undefined && diff.length <= Math.min(LONGEST_DIFF, run.model("agent").window / 4);
  const tools = await workspace.hookTools();
  const seen: [string, Seen][] = [];
  for (const { path } of ofKnown) {
    const [was = "", hash] = [known.get(path), await tools.hashOf(path)];
    if (hash) seen.push([path, seenAs(hash, linesSeen(was, hashIn(was)) === ALL_LINES ? ALL_LINES : 0)]);
  }
  const changed = say("hook_changed_files", { event, files: named(changes.map(({ path }) => path)) });
  const told = [
    english(changed),
    shown ? diff : "Read what you need again before you quote it.",
    beyond.length > 0 && `These are beyond the limits, so the user decides whether they stay: ${named(beyond)}.`,
  ];
  const note: NewEvent = { type: "note", lane: run.lane, text: told.filter(Boolean).join("\n"), inBrief: true };
  // A hook that keeps a log changes it at every call, which is worth saying once.
  const key = `${english(changed)} ${scope.attempt}`;
  const isNews = ofKnown.length > 0 || !run.once.has(key);
  run.once.add(key);
  return { seen: Object.fromEntries(seen), events: isNews ? [notice("info", changed, scope.step), note] : [] };
}

export function named(paths: string[]): string {
  return (
    exactList(paths.slice(0, MOST_NAMED)) + (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "")
  );
}
