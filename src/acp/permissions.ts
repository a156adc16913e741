import type { PermissionOption, ToolCall, ToolKind } from "@agentclientprotocol/sdk";
import { isFinished, type Plan } from "../plan/plan.ts";
import { choicesFor } from "../present/choices.ts";
import { isLong } from "../present/outline.ts";
import type { Answer, RequestBody, UserRequest } from "../session/events.ts";
import { describeRequest } from "../session/requests.ts";
import { exactText, visibleLine, visibleText } from "../text/display.ts";
import { codeBlock, planMarkdown, textContent } from "./content.ts";

/** What to ask the editor, and what each option means. */
export interface Permission<Meaning> {
  toolCall: ToolCall;
  options: (PermissionOption & { meaning: Meaning })[];
}

/** `read` and `search` are never used: some clients approve those kinds without asking anybody. */
const KINDS: Partial<Record<RequestBody["kind"], ToolKind>> = { outside: "execute", rerun: "execute", limits: "edit" };

const IN_QUESTION: RequestBody["kind"][] = ["amendment", "secret", "download", "tool", "trust"];

export function permissionCall(request: UserRequest): ToolCall {
  const { question, details } = describeRequest(request);
  return {
    toolCallId: request.id,
    // Some clients show the title alone.
    title: visibleLine(request.kind === "outside" ? `${question} ${exactText(request.command)}` : question),
    kind: KINDS[request.kind] ?? "other",
    status: "pending",
    // Others cut the title, or read it as Markdown, so a path or a reason that is only there is given again.
    content: [
      textContent(codeBlock((IN_QUESTION.includes(request.kind) ? [question, ...details] : details).join("\n"))),
    ],
  };
}

export function permissionFor(request: UserRequest): Permission<Answer> {
  const options = choicesFor(request).map(({ label, answer }) => {
    const kind = answer.always ? "allow_always" : answer.approved ? "allow_once" : "reject_once";
    return { optionId: kind, kind, name: visibleText(label), meaning: answer } as const;
  });
  return { toolCall: permissionCall(request), options };
}

/** Leaving Plan mode. The request holds every step that approving it starts, however many. */
export function permissionToImplement(plan: Plan, toolCallId: string): Permission<boolean> {
  return {
    toolCall: {
      toolCallId,
      title: `Implement revision ${plan.revision} of the plan?`,
      kind: "switch_mode",
      status: "pending",
      rawInput: { revision: plan.revision },
      content: [
        textContent(planMarkdown(plan, new Set(plan.steps.filter((step) => !isLong(plan) || !isFinished(step))))),
      ],
    },
    options: [
      { optionId: "implement", kind: "allow_once", name: "Implement", meaning: true },
      { optionId: "keep_planning", kind: "reject_once", name: "Keep planning", meaning: false },
    ],
  };
}
