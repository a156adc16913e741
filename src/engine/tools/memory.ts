import * as z from "zod";
import { formatStep } from "../../plan/file/format.ts";
import { describeRecord, withAttachments } from "../../session/brief/descriptions.ts";
import type { SessionState } from "../../session/state.ts";
import { listRules, MAX_RULE_LENGTH } from "../moves/rules.ts";
import { engineTool } from "./engine-tool.ts";

const MOST_RECALLED = 50;

export const remember = engineTool({
  name: "remember",
  description:
    "Store a standing instruction of the user's for later tasks. about: its one subject (a customer's address, a folder), if it has one.",
  args: z.object({ rule: z.string().trim().min(1), about: z.string().optional() }),
  effect: "change",
  modes: ["agent"],
  final: false,
  async act({ rule: text, about }, { run, end }) {
    if (text.length + (about?.length ?? 0) > MAX_RULE_LENGTH)
      return end({ ok: false, text: `Keep a rule within ${MAX_RULE_LENGTH} characters.` });
    const rule = await run.log.store.rules.add(text, about);
    return end({ ok: true, text: "Remembered.", events: [{ type: "rule", rule }] });
  },
});

export const recall = engineTool({
  name: "recall",
  description:
    'Get the stored rules about a subject, or anything that you were shown shortened: a step and its record (by id), "plan", "notes" or "dialogue".',
  args: z.object({ about: z.string().trim().min(1) }),
  effect: "lookup",
  modes: ["plan", "agent"],
  final: false,
  async act({ about }, { run, end }) {
    const { rules } = run.log.store;
    const exact = await rules.about([about]);
    const found = exact.length > 0 ? exact.slice(-MOST_RECALLED) : await rules.search(about, MOST_RECALLED);
    const part = partOfSession(run.log.state, about);
    const text = [part, (!part || exact.length > 0) && listRules(found)].filter(Boolean).join("\n\n");
    return end({ ok: true, text: text || `Nothing is stored about ${about}.` });
  },
});

function partOfSession({ view, dialogue, origin }: SessionState, about: string): string | undefined {
  const name = about.replace(/^step\s+/i, "");
  if (name === "dialogue")
    return dialogue.map(({ role, text, attachments }) => `${role}: ${withAttachments(text, attachments)}`).join("\n\n");
  if (name === "notes") return (view.plan ?? origin.authored)?.notes;
  const steps = view.plan?.steps ?? [];
  if (name === "plan") return steps.map((step, index) => formatStep(step, index + 1)).join("\n");
  const step = steps.find(({ id }) => id === name) ?? steps[Number(name) - 1];
  if (!step) return undefined;
  const record = view.records.find((other) => other.step === step.id);
  return [formatStep(step, steps.indexOf(step) + 1), record && describeRecord(record, { output: true })]
    .filter(Boolean)
    .join("\n");
}
