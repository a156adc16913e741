import type { SessionSummary } from "../../session/summary.ts";
import { headline } from "../../text/text.ts";
import { movedLines, withAgent } from "../context.ts";
import { unfinishedLines } from "../output/next-commands.ts";
import { print, printJson, table, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const sessions: Handler = (_, flags) =>
  withAgent(flags, async ({ agent }) => {
    const summaries = await agent.sessions();
    if (flags.json) {
      for (const summary of summaries) printJson(summary);
    } else if (summaries.length === 0) {
      tell("This project has no sessions yet. Start one with waymark plan TASK.", ...(await movedLines(agent)));
    } else {
      print(table([["ID", "UPDATED", "MODE", "STATE", "PLAN", "TITLE"], ...summaries.map(row)]).join("\n"));
      tell(...unfinishedLines(summaries, flags));
    }
    return 0;
  });

function row({ id, updated, mode, running, outcome, plan, title }: SessionSummary): string[] {
  const progress = plan ? `${plan.finished}/${plan.steps} ${plan.status.replace("_", " ")}` : "-";
  return [id, localTime(updated), mode, running ? "running" : (outcome ?? "-"), progress, headline(title, 60)];
}

function localTime(at: number): string {
  const offset = new Date(at).getTimezoneOffset() * 60_000;
  return new Date(at - offset).toISOString().slice(0, 16).replace("T", " ");
}
