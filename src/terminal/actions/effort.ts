import { EFFORTS, type Effort, isEffort } from "../../session/effort.ts";
import { WaymarkError } from "../../text/errors.ts";
import type { Ui } from "../ui.ts";

export async function chooseEffort(ui: Ui, typed: string | undefined): Promise<void> {
  if (typed === undefined) return offerEfforts(ui);
  const effort = typed.toLowerCase();
  if (!isEffort(effort)) throw new WaymarkError("invalid", `/effort takes one of ${EFFORTS.join(", ")}.`);
  await setEffort(ui, effort);
}

async function offerEfforts(ui: Ui): Promise<void> {
  const used = (await ui.agent.efforts(ui.thread.id))[ui.thread.view.mode] ?? "auto";
  const items = EFFORTS.map((effort) => ({
    label: effort,
    remark: effort === used ? "in use" : undefined,
    pick: () => setEffort(ui, effort),
  }));
  ui.offer({ title: "How much should the model reason?", items });
}

async function setEffort(ui: Ui, effort: Effort): Promise<void> {
  await ui.thread.send({ type: "effort", effort });
  ui.say(`This session's effort is ${effort}${ui.thread.view.running ? " from the next run on" : " now"}.`);
}
