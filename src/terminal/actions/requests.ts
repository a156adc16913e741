import { stepNumber } from "../../plan/steps.ts";
import { choicesFor } from "../../present/choices.ts";
import type { UserRequest } from "../../session/events.ts";
import { describeRequest } from "../../session/requests.ts";
import { wrap } from "../draw/lines.ts";
import { Menu } from "../menu.ts";
import type { Ui } from "../ui.ts";

export function requestMenu(ui: Ui, request: UserRequest): Menu {
  const { question, details } = describeRequest(request);
  const asks = request.kind === "question";
  const items = choicesFor(request).map(({ label, answer }, index) => ({
    label: asks ? `${index + 1}. ${label}` : label,
    pick: () => ui.thread.send({ type: "answer", request: request.id, ...answer }),
  }));
  const typing = asks ? "type your answer" : "type why not";
  return new Menu({
    title: request.step ? `Step ${stepNumber(ui.thread.view.plan, request.step)} · ${question}` : question,
    body: (width) => (asks ? [] : details.flatMap((detail) => wrap(detail, width))),
    items,
    hint: items.length > 0 ? `↑↓ choose · enter confirm · or ${typing}` : `${typing} below`,
  });
}
