import type { Step } from "../../plan/plan.ts";
import { type Mark, type MarkedStep, markedSteps, withMarkTexts } from "../../plan/ticks/marks.ts";
import type { NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import type { SessionState } from "../../session/state.ts";
import { exactText } from "../../text/display.ts";
import { messageOf } from "../../text/errors.ts";
import { say, type Words } from "../../text/messages/index.ts";
import type { Workspace } from "../ports.ts";
import { editsBySteps, filesDue, stepsDue } from "./due.ts";
import { marksOfVersion, stepsInFile, textsOf } from "./find.ts";

const MOST_NAMED = 10;

export interface Ticking {
  state: SessionState;
  workspace: Workspace;
  commit(events: NewEvent[]): Promise<void>;
  warn(text: Words): Promise<void>;
}

/** A file that cannot be written stops no work. The user is told, and its ticks stay due. */
export async function writeTicks({ state, workspace, commit, warn }: Ticking): Promise<void> {
  const files = await workspace.planFiles();
  for (const file of filesDue(state)) {
    const meddled = await stepsMarkedByModel(state, workspace, file);
    let events: NewEvent[] = [];
    try {
      await files.rewrite(file, (text) => {
        const result = putRight(state, file, text, meddled);
        events = result.events;
        return result.text;
      });
    } catch (error) {
      await warn(say("tick_failed", { file: exactText(file), why: messageOf(error).replace(/\.$/, "") }));
      continue;
    }
    await commit(events);
  }
}

/** Only the steps that have changed are written, so a box that the user ticks or clears by hand stays as they left it. */
function putRight(
  state: SessionState,
  file: string,
  text: string,
  meddled: Set<string>,
): { text: string; events: NewEvent[] } {
  const steps = state.view.plan?.steps ?? [];
  const known = state.origin.ticks.get(file);
  const found = stepsInFile(state, markedSteps(text, file));
  const due = new Set(stepsDue(state, file));
  const written = steps.filter((step) => due.has(step) || meddled.has(step.id));
  const changesOf = (step: Step): [Mark, string][] => {
    const inFile = found.get(step.id);
    return inFile ? changesFor(step, inFile, known?.was.get(step.id)).filter(([mark, now]) => mark.text !== now) : [];
  };

  const isBoxless = ({ id }: Step): boolean => !found.get(id)?.marks.length && !known?.boxless.has(id);
  const boxless = (known ? written : steps.filter(({ status }) => status !== "skipped")).filter(isBoxless);
  const takenBack = written.filter(
    (step) => !due.has(step) && step.status !== "completed" && changesOf(step).length > 0,
  );
  const was = [...found].flatMap(([id, inFile]): [string, string[]][] =>
    inFile.step.status === "completed" || meddled.has(id) ? [] : [[id, textsOf(inFile)]],
  );
  const name = exactText(file);
  const named = (some: Step[]): Words => {
    const numbers = some.slice(0, MOST_NAMED).map((step) => steps.indexOf(step) + 1);
    const first = say("steps_numbered", { count: some.length, numbers: numbers.join(", ") });
    return some.length > MOST_NAMED ? say("and_more", { some: first, count: some.length - MOST_NAMED }) : first;
  };
  const warning = (some: Step[], words: Words): NewEvent[] => (some.length > 0 ? [notice("warning", words)] : []);
  const events: NewEvent[] = [
    {
      type: "ticked",
      file,
      steps: written.map(({ id, status }) => [id, status === "completed"]),
      // A step that has lost its box since is told of each time, as the box may come back.
      ...(!known && { was, boxless: boxless.map(({ id }) => id) }),
    },
    ...(known ? [] : [notice("info", say("ticking", { file: name }))]),
    ...warning(boxless, say("tick_no_box", { file: name, steps: named(boxless) })),
    ...warning(takenBack, say("tick_taken_back", { steps: named(takenBack), file: name })),
  ];
  return { text: withMarkTexts(text, written.flatMap(changesOf)), events };
}

function changesFor({ status }: Step, { step, marks }: MarkedStep, was: string[] | undefined): [Mark, string][] {
  if (status !== "completed") {
    const earlier = was?.length === marks.length ? was : undefined;
    return marks.map((mark, index) => [mark, earlier?.[index] ?? mark.pending]);
  }
  // What the author had ticked stays as they wrote it, open sub-tasks and all.
  if (step.status === "completed" && !was) return [];
  return marks.flatMap((mark): [Mark, string][] => (mark.settled ? [] : [[mark, mark.completed]]));
}

async function stepsMarkedByModel(state: SessionState, workspace: Workspace, file: string): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const { before, after } of editsBySteps(state, file)) {
    const [was, now] = [
      await marksOfVersion(state, workspace, file, before),
      await marksOfVersion(state, workspace, file, after),
    ];
    const ticksIn = (marked: MarkedStep | undefined): string =>
      `${marked?.step.status ?? "pending"} ${marked?.marks.filter(({ settled }) => settled).length ?? 0}`;
    for (const [id, marked] of now) if (ticksIn(marked) !== ticksIn(was.get(id))) ids.add(id);
  }
  return ids;
}
