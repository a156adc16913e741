import { stepNumber } from "../../plan/steps.ts";
import { describeFiles, nameEarlierStep } from "../../present/wording.ts";
import type { AgentEventOf } from "../../session/events.ts";
import type { SessionView } from "../../session/view.ts";
import { exactText, visibleLine } from "../../text/display.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { proofHintLines } from "../output/next-commands.ts";
import { indent, type Line, tell, warning } from "../output/print.ts";
import { standingLines } from "../output/report.ts";
import { showCommand } from "../run/show-command.ts";
import type { Handler } from "./handler.ts";

export const undo: Handler = ([step], flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    const before = await session.view();
    const view = await showCommand(session, { type: flags.redo ? "redo" : "undo", step }, context, (event) =>
      event.type === "undone" || event.type === "redone" ? reversalLines(event, before) : [],
    );
    tell(...standingLines(view), ...proofHintLines(view, { ...flags, session: session.id }));
    return context.signal.aborted ? 130 : 0;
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
