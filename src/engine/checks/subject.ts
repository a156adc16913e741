import { expectsFailure } from "../../plan/checks/command.ts";
import type { Attempt } from "../../session/state.ts";
import { say, type Words } from "../../text/messages/index.ts";
import type { Workspace } from "../ports.ts";
import type { RunContext } from "../run/context.ts";
import type { StepChanges } from "./changes.ts";

export const PROOF_IS_OFF = say("proof_off");

/** The step that is being proved. `check` is empty where it has none that passed. */
export interface Subject {
  run: RunContext;
  workspace: Workspace;
  attempt: Attempt;
  check: string;
  changes: StepChanges;
  /** The ignored files that the step built or installed. Finding them takes a while, so it is done once, if at all. */
  built(): Promise<string[]>;
}

export async function whyNoCopiesFor(run: RunContext, check: string): Promise<Words | undefined> {
  if (!run.proof.on) return PROOF_IS_OFF;
  if (!run.workspace || run.checks.has(check)) return say("check_is_function");
  if (expectsFailure(check)) return say("check_expects_failure");
  return (await run.workspace.whyNoCopies()) && say("no_copies");
}
