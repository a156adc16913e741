import type { Command } from "../session/commands.ts";
import type { Answer, RequestBody } from "../session/events.ts";
import { optionNamed } from "../session/requests.ts";
import type { SessionView } from "../session/view.ts";
import { exactList } from "../text/display.ts";

export interface Choice {
  label: string;
  answer: Answer;
}

const TYPED_DECISIONS = new Map([
  ["y", true],
  ["yes", true],
  ["n", false],
  ["no", false],
]);

/** The answers that a face offers for a request. A question takes any text besides. */
export function choicesFor(request: RequestBody): Choice[] {
  switch (request.kind) {
    case "question":
      return (request.options ?? []).map((text) => ({ label: text, answer: { approved: true, text } }));
    case "amendment":
      return either("Accept", "Reject");
    case "outside": {
      if (request.sockets) return either("Allow for this plan", "Don't allow");
      const label = `Always allow ${exactList(request.prefixes)} in this project`;
      const always = request.prefixes.length > 0 ? [{ label, answer: { approved: true, always: true } }] : [];
      return either("Allow once", "Don't allow").toSpliced(1, 0, ...always);
    }
    case "host":
    case "secret":
    case "tool":
      return either("Allow", "Don't allow");
    case "limits":
      return either("Keep the changes", "Revert them");
    case "rerun":
      return either("Do it again", "Don't");
    case "download":
      return either("Download", "Not now");
    case "trust":
      return either("Trust them", "Go on without them");
  }
}

/**
 * The command for text that a person sends while looking at `view`. At a question, a number picks an option. At any
 * other request, anything but a yes declines it, and the words are passed to the model.
 */
export function typedCommand(
  text: string,
  { plan, requests: [request] }: Pick<SessionView, "plan" | "requests">,
): Command {
  const message = { type: "message", text, revision: plan?.revision } as const;
  if (!request) return message;
  if (request.kind === "question") return { ...message, text: optionNamed(text, request.options) ?? text };
  const approved = TYPED_DECISIONS.get(text.toLowerCase());
  return {
    type: "answer",
    request: request.id,
    ...(approved === undefined ? { approved: false, text } : { approved }),
  };
}

function either(approve: string, reject: string): Choice[] {
  return [
    { label: approve, answer: { approved: true } },
    { label: reject, answer: { approved: false } },
  ];
}
