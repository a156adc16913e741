import { say } from "../text/messages/index.ts";
import { type CommitIntent, type FileChange, invert } from "./changes.ts";
import type { StepRecord } from "./events.ts";
import type { EventOf, NewEvent } from "./log.ts";
import { notice } from "./notice.ts";
import { tickedFiles } from "./origin.ts";
import type { SessionState, Work } from "./state.ts";

/** What the commit of this work is to hold. */
export function changesToCommit(
  state: SessionState,
  work: Work,
): Pick<CommitIntent, "covers"> & { changes: FileChange[] } {
  // An undo leaves the commit, so the step's next one must also take back what the first one did.
  const takenBack = state.undone
    .filter(({ key }) => key === work.key)
    .flatMap(({ changes, committed = 0 }) => invert(changes.slice(0, committed)));
  const works = [...[...state.work.values()].filter((other) => other !== work && isPreliminary(other)), work];
  const open = works.filter(({ changes, committed = 0 }) => changes.length > committed);
  // A step's edit of a ticked file could not be parted from the ticks beside it.
  const ticked = tickedFiles(state);
  return {
    changes: [...takenBack, ...open.flatMap(({ changes, committed }) => changes.slice(committed))].filter(
      ({ path }) => !ticked.includes(path),
    ),
    covers: Object.fromEntries([...open, work].map(({ key, changes }) => [key, changes.length])),
  };
}

/** Work with no step that was left unfinished, or for a plan. What follows it is checked with it, and commits it. */
function isPreliminary({ step, earlier, completed }: Work): boolean {
  return step === undefined && !earlier && !completed;
}

/** Undo never rewrites history, which may have been pushed. */
export function noticeOfCommit(undone: Work | undefined): NewEvent[] {
  if (!undone?.commit || !undone.committed) return [];
  const text = say("commit_stays", { commit: shortCommit(undone.commit) });
  return [notice("warning", text)];
}

export function shortCommit(id: string): string {
  return id.slice(0, 7);
}

/** What a face says of a record's commit: one line, or none. */
export function describeCommit({ commit, notCommitted }: StepRecord): string[] {
  if (notCommitted) return [`not committed: ${notCommitted}`];
  return commit ? [`committed as ${shortCommit(commit)}`] : [];
}

export function foldCommit(state: SessionState, event: EventOf<"commit_started" | "commit_ended">): void {
  const { committing } = state;
  state.committing = event.type === "commit_started" ? event.intent : undefined;
  if (event.type === "commit_started" || !event.made || !committing) return;
  for (const [key, committed] of Object.entries(committing.covers)) {
    const undone = state.undone.filter((work) => work.key === key);
    for (const work of undone) work.committed = 0;
    const work = state.work.get(key) ?? undone.at(-1);
    if (!work) continue;
    work.committed = committed;
    work.settled = committed;
    work.commit = committing.id;
  }
}
