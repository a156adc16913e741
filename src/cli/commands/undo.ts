import { describeFiles, nameEarlierStep, stepNumber } from "../../present/wording.ts";
import type { AgentEventOf } from "../../session/events.ts";
import type { SessionView } from "../../session/view.ts";
import { exactText, visibleLine } from "../../text/display.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { eventLines } from "../output/event-lines.ts";
import { indent, type Line, print, printJson, tell, warning } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const undo: Handler = ([step], flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    const before = await session.view();
    await session.send({ type: flags.redo ? "redo" : "undo", step });
    for await (const event of session.events({ after: before.seq, follow: false })) {
      if (flags.json) printJson(event);
      else if (event.type === "undone" || event.type === "redone") print(...reversalLines(event, before));
      else if (event.type === "notice") tell(...eventLines(event, before));
    }
    return 0;
  });

function reversalLines(event: AgentEventOf<"undone" | "redone">, { plan }: SessionView): Line[] {
  const step = plan?.steps.find(({ id }) => id === event.step);
  const other = event.earlier ? nameEarlierStep(event.earlier) : "the latest work";
  const work = step ? `step ${stepNumber(plan, step.id)}: ${visibleLine(step.title)}` : other;
  const files = indent(event.files.length > 0 ? describeFiles(event.files) : ["No files needed to change."]);
  if (event.type === "redone") return [`Redid ${work}`, ...files];
  const outside = [
    warning("these ran outside the sandbox, and are not reversed:"),
    ...indent(event.outside.map(exactText)),
  ];
  return [`Undid ${work}`, ...files, ...(event.outside.length > 0 ? outside : [])];
}
