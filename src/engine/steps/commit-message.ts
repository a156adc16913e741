import { type Attempt, type SessionState, stepOf } from "../../session/state.ts";
import { visibleLine, visibleText } from "../../text/display.ts";
import { clip, headline } from "../../text/text.ts";

const LONGEST_SUBJECT = 72;
const LONGEST_BODY = 4000;
/** How the model gives another subject, where a hook refuses the usual one. */
const OWN_SUBJECT = /^\s*Subject:(.+)\n?/;

/** The step's title, or the task's first line, and then the model's summary. */
export function commitMessage(state: SessionState, { step, claim }: Attempt): string {
  const summary = claim?.summary ?? "";
  const asked = state.dialogue.findLast(({ role }) => role === "user")?.text.trim();
  const task = headline(asked?.split("\n", 1)[0] || summary, LONGEST_SUBJECT);
  const subject = visibleLine(OWN_SUBJECT.exec(summary)?.[1] ?? stepOf(state, step)?.title ?? task);
  const body = visibleText(clip(summary.replace(OWN_SUBJECT, "").trim(), LONGEST_BODY));
  return `${[subject || "Finish a step", body].filter(Boolean).join("\n\n")}\n`;
}
