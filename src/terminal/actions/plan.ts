import { matchesKey } from "@earendil-works/pi-tui";
import { describeLimits } from "../../plan/limits/limits.ts";
import { nextPhase, phaseTitles } from "../../plan/phases.ts";
import { isFinished, type Plan, type Step } from "../../plan/plan.ts";
import { stepNumber } from "../../plan/steps.ts";
import { testsFirst } from "../../present/diffs.ts";
import { canVerify, changedTestsHeading, stepsToDoAgain } from "../../present/proof.ts";
import { needPlan, onceCommand } from "../../present/slash-commands.ts";
import { summarizeRevision } from "../../present/wording.ts";
import type { Command } from "../../session/commands.ts";
import { testsToAccept } from "../../session/marks.ts";
import { visibleLine } from "../../text/display.ts";
import { wrap } from "../draw/lines.ts";
import { diffRows, drawRows } from "../draw/output.ts";
import { warning } from "../draw/style.ts";
import type { MenuItem } from "../menu.ts";
import type { Ui } from "../ui.ts";
import { editPlan } from "./external-editor.ts";

const LONG_DIFF = { head: 3000, tail: 0, hint: "see waymark diff" };

export function offerStart(ui: Ui): void {
  const plan = needPlan(ui.thread.view.plan);
  const { revision } = plan;
  const phase = nextPhase(plan)?.title;
  ui.offer({
    title: "Implement this plan?",
    // Starting the plan lets these commands out of the sandbox, so they are shown in full beside the choice.
    body: (width) => describeLimits({ outside: plan.limits.outside }).flatMap((line) => wrap(line, width, warning)),
    items: [
      { label: "In this session", pick: () => implement(ui, revision) },
      { label: "In a new session", pick: () => implementAnew(ui, revision) },
      ...(phase
        ? [{ label: `Only ${visibleLine(phase)}`, pick: () => ui.thread.send({ type: "start", revision, phase }) }]
        : []),
      { label: "Move or delete steps first", remark: "ctrl+p", pick: () => selectSteps(ui) },
      { label: "Edit it in your editor first", remark: "ctrl+g", pick: () => editPlan(ui) },
      { label: "Keep planning" },
    ],
    hint: "↑↓ choose · enter confirm · or type what to change",
  });
}

export function implement(ui: Ui, revision: number): Promise<void> {
  return ui.thread.send({ type: "start", revision });
}

export async function implementAnew(ui: Ui, revision: number): Promise<void> {
  const copy = await (await ui.thread.session()).fork({ revision });
  await ui.open(copy);
  ui.say("This is a new session. The one that made the plan is kept: see /sessions.");
  await implement(ui, needPlan(ui.thread.view.plan).revision);
}

export function confirmDeletePlan(ui: Ui): void {
  const { title, revision } = needPlan(ui.thread.view.plan);
  confirm(ui, `Delete the plan “${title}”? Files stay as they are.`, { type: "delete_plan", revision });
}

export function offerRevisions(ui: Ui): void {
  const { items, view } = ui.thread;
  const revisions = items.flatMap((item) =>
    item.kind === "milestone" && item.event.type === "plan" ? item.event : [],
  );
  const earlier = revisions
    .filter(({ plan }) => plan.revision !== view.plan?.revision)
    .map((event) => ({
      label: `Revision ${event.plan.revision}, ${summarizeRevision(event)}`,
      pick: () => ui.thread.send({ type: "restore", to: event.plan.revision, revision: view.plan?.revision }),
    }));
  if (earlier.length === 0) ui.say("There is no earlier revision.");
  else ui.offer({ title: "Restore which revision?", items: [...earlier.reverse(), { label: "None" }] });
}

export async function showDiff(ui: Ui, step?: string): Promise<void> {
  const diff = ui.thread.id && (await (await ui.thread.session()).diff(step));
  if (!diff) return ui.say("No files have changed.");
  const { plan, records } = ui.thread.view;
  const { tests, rest } = testsFirst(diff, { plan, records }, step);
  const rows = [
    ...tests.flatMap((record) => [
      { text: changedTestsHeading(record, plan), paint: warning },
      ...diffRows(record.testsDiff ?? ""),
      { text: "", paint: warning },
    ]),
    ...diffRows(rest),
  ];
  ui.show((width) => drawRows(rows, width, LONG_DIFF));
}

export function selectSteps(ui: Ui): void {
  const { steps } = needPlan(ui.thread.view.plan);
  ui.selected = (steps.find((step) => !isFinished(step)) ?? steps[0])?.id;
}

/** Handles a key while a step is selected. It reads the plan after earlier keys have taken effect. */
export async function pressOnStep(ui: Ui, key: string): Promise<void> {
  const plan = needPlan(ui.thread.view.plan);
  const index = plan.steps.findIndex((step) => step.id === ui.selected);
  const step = plan.steps[index];
  const is = (...names: Parameters<typeof matchesKey>[1][]): boolean => names.some((name) => matchesKey(key, name));
  const select = (offset: number): void => {
    ui.selected = plan.steps[Math.max(0, Math.min(index + offset, plan.steps.length - 1))]?.id;
  };
  if (!step) return;
  if (is("shift+k", "shift+up", "alt+up")) await moveStep(ui, plan, index, -1);
  else if (is("shift+j", "shift+down", "alt+down")) await moveStep(ui, plan, index, 1);
  else if (is("up", "k")) select(-1);
  else if (is("down", "j")) select(1);
  else if (is("pageUp")) select(-10);
  else if (is("pageDown")) select(10);
  else if (is("d", "delete", "backspace")) confirmDeleteStep(ui, plan, step);
  else if (is("enter")) ui.offer({ title: titleOf(plan, step), items: stepItems(ui, plan, step) });
}

async function moveStep(ui: Ui, { steps, revision }: Plan, index: number, offset: 1 | -1): Promise<void> {
  const step = steps[index];
  if (!step || !steps[index + offset]) return;
  const before = steps[offset === 1 ? index + 2 : index - 1]?.id;
  await ui.thread.send({ type: "edit", revision, edits: [{ type: "move", id: step.id, before }] });
}

function confirmDeleteStep(ui: Ui, plan: Plan, step: Step): void {
  const edits = [{ type: "delete", id: step.id } as const];
  const index = plan.steps.indexOf(step);
  const next = plan.steps[index + 1] ?? plan.steps[index - 1];
  confirm(ui, `${titleOf(plan, step)}. Delete it?`, { type: "edit", revision: plan.revision, edits }, () => {
    ui.selected = next?.id;
  });
}

function confirm(ui: Ui, title: string, deletion: Command, then?: () => void): void {
  const pick = (): Promise<void> => ui.thread.send(deletion).then(then);
  ui.offer({ title, items: [{ label: "Delete", pick }, { label: "Keep it" }] });
}

function stepItems(ui: Ui, plan: Plan, step: Step): MenuItem[] {
  const leaving = (label: string, action: () => Promise<void> | void): MenuItem => ({
    label,
    pick: () => {
      ui.selected = undefined;
      return action();
    },
  });
  const sending = (label: string, command: Command): MenuItem => leaving(label, () => ui.thread.send(command));
  const run = sending("Run up to here", {
    type: "start",
    revision: plan.revision,
    until: step.id,
  });
  const comment = leaving("Comment on it", () => ui.type(`/comment ${stepNumber(plan, step.id)} `));
  const diff = leaving("Show its diff", () => showDiff(ui, step.id));
  const skip = sending("Skip it", { type: "skip", step: step.id });
  const undo = sending("Undo it", { type: "undo", step: step.id });
  const { view } = ui.thread;
  const offered = (holds: unknown, item: MenuItem): MenuItem[] => (holds ? [item] : []);
  const accept = offered(
    testsToAccept(view.records).some((record) => record.step === step.id),
    sending("Accept its changed tests", { type: "accept_tests", step: step.id }),
  );
  const again = offered(
    !view.running && stepsToDoAgain(view).includes(step),
    sending("Do it again", { type: "retry", step: step.id }),
  );
  const once = offered(step.check, {
    label: step.once ? "Run its check again after later steps" : "Run its check only once",
    pick: () => ui.thread.send(onceCommand(plan, step)),
  });
  const phase = phaseTitles(plan)[plan.steps.indexOf(step)];
  const runPhase = offered(phase, sending("Run its phase", { type: "start", revision: plan.revision, phase }));
  const verify = offered(canVerify(view), sending("Verify all finished steps", { type: "verify" }));
  switch (step.status) {
    case "pending":
      return [
        comment,
        run,
        ...runPhase,
        skip,
        ...once,
        { label: "Delete it", pick: () => confirmDeleteStep(ui, plan, step) },
      ];
    case "in_progress":
      return [diff, comment, run, skip];
    case "failed":
      return [sending("Retry it", { type: "retry", step: step.id }), diff, ...accept, skip, undo];
    case "completed":
      return [diff, ...accept, ...again, undo, ...once, ...verify];
    case "skipped":
      return [diff, undo];
  }
}

function titleOf(plan: Plan, step: Step): string {
  return `Step ${stepNumber(plan, step.id)}: ${step.title}`;
}
