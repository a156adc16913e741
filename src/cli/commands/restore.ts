import type { Session } from "../../agent/api.ts";
import { restoreCommand } from "../../present/slash-commands.ts";
import { summarizeRevision } from "../../present/wording.ts";
import type { AgentEventOf } from "../../session/events.ts";
import type { SessionSummary } from "../../session/summary.ts";
import { findSession, withAgent } from "../context.ts";
import { eventLines } from "../output/event-lines.ts";
import { print, printJson, table, tell } from "../output/print.ts";
import { placeOf, shellCommand } from "../output/shell-command.ts";
import type { Handler } from "./handler.ts";

export const restore: Handler = ([to], flags) =>
  withAgent(flags, async (context) => {
    const hadPlan = async ({ id, plan }: SessionSummary): Promise<boolean> =>
      plan !== undefined || (await revisionsOf(await context.agent.openSession(id))).length > 0;
    const session = await findSession(context, "This project has had no plan yet.", hadPlan);
    const before = await session.view();
    if (to !== undefined) await session.send(restoreCommand(to, before.plan));
    const revisions = await revisionsOf(session, to === undefined ? 0 : before.seq);
    const next = (...words: string[]): string => shellCommand(words, { ...placeOf(flags), session: session.id });

    if (flags.json) revisions.forEach(printJson);
    else if (revisions.length === 0) tell(`Session ${session.id} has had no plan.`);
    else if (to === undefined) {
      print(...table(revisions.map((event) => [`${event.plan.revision}`, summarizeRevision(event)])));
      tell("", `To restore one: ${next("restore", "NUMBER")}`);
    } else {
      print(...revisions.flatMap((event) => eventLines(event, before)));
      tell("", `To see it: ${next("show")}`, `To start it: ${next("apply")}`);
    }
    return 0;
  });

async function revisionsOf(session: Session, after = 0): Promise<AgentEventOf<"plan">[]> {
  const revisions: AgentEventOf<"plan">[] = [];
  for await (const event of session.events({ after, follow: false })) if (event.type === "plan") revisions.push(event);
  return revisions;
}
