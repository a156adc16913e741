import type { RunResult } from "../../agent/api.ts";
import { nextPhase } from "../../plan/phases.ts";
import { stepNumber } from "../../plan/steps.ts";
import { stepsToDoAgain } from "../../present/proof.ts";
import { testsToAccept } from "../../session/marks.ts";
import type { SessionSummary } from "../../session/summary.ts";
import { count, headline } from "../../text/text.ts";
import type { Flags } from "../flags.ts";
import type { Line } from "./print.ts";
import { placeOf, shellCommand } from "./shell-command.ts";

type Work = Pick<RunResult, "plan" | "records">;
type Choice = [purpose: string, command: string];

/** The exact commands that go on from where a run ended. `saved` is the file that now holds the plan. */
export function nextLines(result: RunResult, flags: Flags, saved?: string): Line[] {
  const proof = result.outcome === "planned" ? [] : proofChoices(result, { ...flags, session: result.session });
  return aligned([...proof, ...nextChoices(result, flags, saved)]);
}

/** The commands that accept changed tests, and do again a step that has lost its mark. */
export function proofHintLines(work: Work, flags: Flags): Line[] {
  return aligned(proofChoices(work, flags));
}

function proofChoices(work: Work, flags: Flags): Choice[] {
  const choices: Choice[] = [];
  const place = { ...placeOf(flags), session: flags.session };
  if (testsToAccept(work.records).length > 0)
    choices.push(["To accept the changed tests", shellCommand(["accept"], place)]);
  const [first] = stepsToDoAgain(work);
  const number = first && stepNumber(work.plan, first.id);
  // An id that is a number wins over a step's place.
  const name = work.plan?.steps.some(({ id }) => id === number) ? first?.id : number;
  if (name)
    choices.push([
      `To do step ${number} again`,
      shellCommand(["resume", "--retry", name], { ...flags, until: undefined }),
    ]);
  return choices;
}

function aligned(choices: Choice[]): Line[] {
  const width = Math.max(...choices.map(([purpose]) => purpose.length)) + 1;
  return choices.map(([purpose, command]) => `${`${purpose}:`.padEnd(width)} ${command}`);
}

/** Points out the latest plan that was started and has not ended, if there is one. */
export function unfinishedLines(sessions: SessionSummary[], flags: Flags): Line[] {
  const found = sessions.find(({ plan, running }) => plan?.status === "stopped" && !running);
  if (!found?.plan) return [];
  const { finished, steps } = found.plan;
  return [
    `A plan is unfinished: ${headline(found.title, 60)} (${finished} of ${count(steps, "step")}).`,
    `To go on with it: ${shellCommand([found.mode === "agent" ? "resume" : "apply"], { ...placeOf(flags), session: found.id })}`,
  ];
}

function nextChoices({ outcome, session, plan, requests, cause }: RunResult, given: Flags, saved?: string): Choice[] {
  const flags = { ...given, session, until: cause === "until" ? undefined : given.until };
  const resume = (...words: string[]): string => shellCommand(["resume", ...words], flags);
  const request = requests[0];
  if (request?.kind === "question") return [["To answer", resume("YOUR ANSWER")]];
  if (request) {
    return [
      ["To approve", resume("--approve")],
      ["To reject", resume("--reject")],
    ];
  }
  const apply = (...words: string[]): string =>
    saved
      ? shellCommand(["apply", saved, ...words], { ...given, session: undefined, out: undefined })
      : shellCommand(["apply", ...words], { ...flags, out: undefined });
  const start: Choice = ["To start it", apply()];
  // A plan whose steps the model wrote is revision 1, and its document has no boxes for them.
  const ticking: Choice[] = plan?.source && plan.revision > 1 ? [["To tick its file too", apply("--tick")]] : [];
  switch (outcome) {
    case "completed":
      return [];
    case "planned":
      return [["To revise it", resume("YOUR FEEDBACK")], start, ...ticking];
    case "waiting":
      return [["To reply", resume("YOUR REPLY")], ...(plan?.status === "ready" ? [start] : [])];
    case "paused":
    case "interrupted": {
      const byPhase = cause === "until" && given.phase !== undefined && plan && nextPhase(plan);
      if (!byPhase) return [["To go on", resume()]];
      return [
        ["To run the next phase", resume("--phase", "next")],
        ["To run all the rest", resume()],
      ];
    }
    case "failed": {
      const failed = plan?.steps.find((step) => step.status === "failed");
      const skip: Choice[] = failed ? [["To skip the step", resume("--skip", failed.id)]] : [];
      return [["To try again", resume()], ...skip];
    }
  }
}
