import { tickedFiles } from "../origin.ts";
import type { SessionState } from "../state.ts";

// What the model is told of a plan that came from someone's file.

const ADD_ONLY =
  "You are in Plan mode. The plan is its author's, so update_plan works differently here: send only the steps that you add to, each by its id, with only its new files, check or details. All else stays. The author's titles, text, checks, order and finished steps cannot be changed or removed, except by the user; your details and notes go after theirs. Add a step only where the work cannot do without it, with \"before\". A long plan may take several calls: go through it in order.";
const FROM_DOCUMENT =
  "You are in Plan mode. Study the project, and publish a plan that does all that the document above asks. Every step will have the document, so do not repeat it in the notes.";

export function instructionForAuthored({ origin: { authored, completing }, view }: SessionState): string | undefined {
  if (!authored || view.plan?.status === "completed") return undefined;
  if (authored.steps.length === 0) return view.plan ? undefined : FROM_DOCUMENT;
  return `${ADD_ONLY} ${completing ? "Study the project, then do as the user asked." : "Answer the user's last message."}`;
}

export function describeTicking(state: SessionState): string | undefined {
  const files = tickedFiles(state).join(" and ");
  return files && `Finished steps are ticked in ${files} for you. Leave the boxes and statuses there alone.`;
}
