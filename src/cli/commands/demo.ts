import { createAgent } from "../../agent/agent.ts";
import type { Agent, RunResult, Session } from "../../agent/api.ts";
import { formatPlan } from "../../plan/file/format.ts";
import { copySample, openTour, type Sample } from "../../tour/tour.ts";
import { type Context, interruption, isAttended } from "../context.ts";
import { agentOptions } from "../flags.ts";
import { paragraphs, print, styled, tell } from "../output/print.ts";
import { quote } from "../output/shell-command.ts";
import { conclude, perform } from "../run/conclude.ts";
import { type ShownRun, showRun } from "../run/show-run.ts";
import type { Handler } from "./handler.ts";

/** Plans and applies a task in a copy of the sample project: with a model if one can be had, and else with a script. */
export const demo: Handler = async (_, given) => {
  const signal = interruption();
  const sample = await copySample();
  const flags = { ...given, cwd: sample.project };
  const options = { ...agentOptions(flags), project: sample.project, attended: isAttended(flags) };
  tell(`Project: a copy of the sample, in ${sample.project}`, `Task: ${sample.task}`, "");

  let agent: Agent = createAgent(options);
  try {
    let planning = await plan({ agent, flags, signal }, sample);
    if (hadNoModel(planning.result)) {
      tell(...paragraphs([whyNoModel(planning.result)], [styled("yellow", SCRIPTED)]), "");
      await agent.deleteSession(planning.session.id);
      await agent.close();
      agent = (await openTour(options, sample)).agent;
      planning = await plan({ agent, flags, signal }, sample);
    }
    return await apply({ agent, flags, signal }, planning);
  } finally {
    await agent.close();
  }
};

const SCRIPTED = `No model can be had, so a scripted one stands in: its replies were written beforehand.
It shows the real engine, sandbox and checks, and nothing about a model's skill.`;

type Planning = ShownRun & { session: Session };

async function plan({ agent, flags, signal }: Context, { task }: Sample): Promise<Planning> {
  const session = await agent.createSession();
  return { session, ...(await showRun(session, () => session.plan(task, { signal }), flags)) };
}

async function apply({ flags, signal }: Context, planning: Planning): Promise<number> {
  const { session, result } = planning;
  const job = { session, flags, out: undefined };
  if (result.outcome !== "planned" || !result.plan) return conclude(job, planning);

  const { revision } = result.plan;
  if (!flags.json) print("", formatPlan(result.plan));
  tell(styled("bold", "This is where you would edit the plan. The demo applies it as it is."));
  const code = await perform(job, () => session.apply({ revision, signal }));
  const command = `node ${quote(process.argv[1] ?? "")}`;
  tell("", `To see the changes: ${command} diff --cwd ${quote(flags.cwd ?? ".")}`);
  return code;
}

/** The script replaces only a model that could not be reached. One that replied and did badly keeps its result. */
function hadNoModel({ outcome, usage, requests, cause }: RunResult): boolean {
  if (outcome === "waiting") return requests[0]?.kind === "download";
  return cause === "settings" || (outcome === "failed" && usage.output === 0);
}

function whyNoModel({ requests: [request], reason = "The model did not reply." }: RunResult): string {
  if (request?.kind !== "download") return reason;
  return `With no terminal to ask on, nothing is downloaded. To fetch ${request.what}, run: npm run demo -- --yes`;
}
