import { type ListedStep, listEarlierPlans } from "../../session/earlier-plans.ts";
import type { Ui } from "../ui.ts";
import { showDiff } from "./plan.ts";

export function offerEarlierSteps(ui: Ui): void {
  const items = listEarlierPlans(ui.thread.view).flatMap(({ title, steps }) =>
    steps.map((step) => ({
      label: `${step.name} ${step.title}`,
      remark: [title, step.undone && "undone"].filter(Boolean).join(" · "),
      pick: () => offerActions(ui, step),
    })),
  );
  if (items.length === 0) ui.say("No earlier plan of this session did any work.");
  else ui.offer({ title: "Steps of earlier plans", items: [...items, { label: "None" }] });
}

function offerActions(ui: Ui, { name: step, title, undone }: ListedStep): void {
  const actions = undone
    ? [{ label: "Redo it", pick: () => ui.thread.send({ type: "redo", step }) }]
    : [
        { label: "Show its diff", pick: () => showDiff(ui, step) },
        { label: "Undo it", pick: () => ui.thread.send({ type: "undo", step }) },
      ];
  ui.offer({ title: `Step ${step}: ${title}`, items: [...actions, { label: "Leave it" }] });
}
