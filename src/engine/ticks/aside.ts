import { type Mark, type MarkedStep, markedSteps, withMarkTexts } from "../../plan/ticks/marks.ts";
import { tickedFiles } from "../../session/origin.ts";
import type { Work } from "../../session/state.ts";
import type { Workspace } from "../ports.ts";
import type { SessionLog } from "../run/session-log.ts";
import { editsOf } from "./due.ts";
import { marksOfVersion, stepsInFile } from "./find.ts";

/**
 * Reverses work that edited a ticked file. Ticks on the lines next to its edits would be conflicts, so meanwhile the
 * boxes are as the work left them or, for a redo, as it found them.
 */
export async function withTicksAside<Result>(
  log: SessionLog,
  workspace: Workspace,
  { work, redo }: { work: Work; redo: boolean },
  reverse: () => Promise<Result>,
): Promise<Result> {
  const { state } = log;
  const files = await workspace.planFiles();
  const setMarks = async (
    file: string,
    like: Map<string, MarkedStep>,
  ): Promise<Map<string, MarkedStep> | undefined> => {
    let found: Map<string, MarkedStep> | undefined;
    const change = (text: string): string => {
      found = stepsInFile(state, markedSteps(text, file));
      return withMarkTexts(
        text,
        [...found].flatMap(([id, { marks }]) => copied(marks, like.get(id)?.marks)),
      );
    };
    // Where the file cannot be read or written, the reversal says so itself.
    return files.rewrite(file, change).then(
      () => found,
      () => undefined,
    );
  };

  const aside = new Map<string, Map<string, MarkedStep> | undefined>();
  try {
    for (const file of tickedFiles(state)) {
      const edits = editsOf(work, file);
      if (edits.length === 0 || !state.origin.ticks.has(file)) continue;
      const then = await marksOfVersion(state, workspace, file, redo ? edits[0]?.before : edits.at(-1)?.after);
      await log.commit([{ type: "ticked", file, aside: true }]);
      aside.set(file, await setMarks(file, then));
    }
    return await reverse();
  } finally {
    for (const [file, marks] of aside) {
      if (marks && (await setMarks(file, marks))) await log.commit([{ type: "ticked", file }]);
    }
  }
}

function copied(marks: Mark[], like: Mark[] = []): [Mark, string][] {
  const paired = like.length === marks.length ? marks : marks.slice(0, Math.min(like.length, 1));
  return paired.map((mark, index) => [mark, like[index]?.text ?? mark.text]);
}
