import { PlanError } from "../../plan/plan.ts";
import { type MarkedStep, markedSteps } from "../../plan/ticks/marks.ts";
import { matchSteps } from "../../plan/ticks/match.ts";
import type { SessionState } from "../../session/state.ts";
import type { Workspace } from "../ports.ts";

/** The plan's steps in a file, by id. One that was reworded in the session is looked for as it first was. */
export function stepsInFile({ view, published }: SessionState, inFile: MarkedStep[]): Map<string, MarkedStep> {
  const steps = view.plan?.steps ?? [];
  const first = published.get(view.revisions[0]?.revision ?? 0)?.steps ?? [];
  // Steps that were deleted since take part, so that their boxes are not taken for a namesake's.
  const found = matchSteps(first, inFile);
  const taken = new Set(found.values());
  const rest = matchSteps(
    steps.filter(({ id }) => !found.has(id)),
    inFile.filter((marked) => !taken.has(marked)),
  );
  return new Map([...found, ...rest]);
}

/** The same in a stored version of the file. There are none where that was no plan. */
export async function marksOfVersion(
  state: SessionState,
  workspace: Workspace,
  file: string,
  version: string | null | undefined,
): Promise<Map<string, MarkedStep>> {
  const text = version && (await workspace.textOfVersion(version));
  try {
    return text ? stepsInFile(state, markedSteps(text, file)) : new Map();
  } catch (error) {
    if (error instanceof PlanError) return new Map();
    throw error;
  }
}

export function textsOf({ marks }: MarkedStep): string[] {
  return marks.map(({ text }) => text);
}
