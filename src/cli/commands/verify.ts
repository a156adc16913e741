import { resolve } from "node:path";
import type { Session } from "../../agent/api.ts";
import { verifications } from "../../present/verification.ts";
import type { CheckResult } from "../../session/events.ts";
import { WaymarkError } from "../../text/errors.ts";
import { type Context, sessionWithPlan, withAgent } from "../context.ts";
import { withPlanFile } from "../input.ts";
import { proofHintLines } from "../output/next-commands.ts";
import { print, tell, warning } from "../output/print.ts";
import { verificationLines } from "../output/verification-lines.ts";
import { exitCode, printResult } from "../run/conclude.ts";
import { showRun } from "../run/show-run.ts";
import type { Handler } from "./handler.ts";

export const verify: Handler = async ([file], flags) => {
  if (file === undefined) return withAgent(flags, async (context) => check(await sessionWithPlan(context), context));
  if (flags.session) throw new WaymarkError("invalid", "Give a plan file or --session, not both.");
  // Nobody starts this plan and the store is empty, so neither its `outside` nor an earlier answer grants anything.
  const checkFile = async (context: Context): Promise<number> => {
    const { session, warnings } = await withPlanFile(file, (bytes) =>
      context.agent.importPlan(bytes, { path: resolve(file) }),
    );
    tell(...warnings.map(warning));
    return check(session, context, true);
  };
  return withAgent(flags, checkFile, { store: "memory" });
};

async function check(session: Session, { flags, signal }: Context, fromFile = false): Promise<number> {
  const { seq } = await session.view();
  const { result } = await showRun(session, () => session.verify({ signal }), flags, { marks: false });
  const runs: CheckResult[] = [];
  for await (const event of session.events({ after: seq, follow: false }))
    if (event.type === "extra_check") runs.push(event);
  // A check that was cut short has no result.
  const checks = verifications(result, signal.aborted ? runs.filter(({ passed }) => passed) : runs);
  if (flags.json) printResult(result, { checks });
  else {
    print(...verificationLines(result, checks, fromFile));
    if (!fromFile) tell(...proofHintLines(result, { ...flags, session: session.id }));
  }
  if (result.cause === "settings") return 2;
  return result.outcome === "paused" ? 1 : exitCode(result);
}
