import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { editsBetween } from "../../plan/edits.ts";
import { formatPlan } from "../../plan/file/format.ts";
import { isFinished, type Plan } from "../../plan/plan.ts";
import { needPlan } from "../../present/slash-commands.ts";
import { messageOf, WaymarkError } from "../../text/errors.ts";
import type { MenuItem } from "../menu.ts";
import type { Thread } from "../thread.ts";
import type { Ui } from "../ui.ts";

/** The file that the user edits, and the revision that it was written from. */
interface Draft {
  file: string;
  base: Plan;
}

/** A draft lasts until it is accepted or discarded, so the next edit goes on where a refused one stopped. */
const drafts = new WeakMap<Thread, Draft>();

export async function editPlan(ui: Ui): Promise<void> {
  const draft = drafts.get(ui.thread) ?? (await writeDraft(needPlan(ui.thread.view.plan)));
  drafts.set(ui.thread, draft);
  const failure = await ui.screen.lend(() => runEditor(draft.file));
  if (!failure) return submit(ui, draft, draft.base.revision);
  if ((await readFile(draft.file, "utf8")) !== formatPlan(draft.base))
    return offerRecovery(ui, draft, new Error(failure));
  await discard(ui, draft);
  ui.say(failure, { tone: "bad" });
}

async function writeDraft(base: Plan): Promise<Draft> {
  const file = join(await mkdtemp(join(tmpdir(), "waymark-")), "plan.md");
  await writeFile(file, formatPlan(base));
  return { file, base };
}

/** As in git, the variable is a shell command, such as `code --wait`. Returns what went wrong, if anything did. */
async function runEditor(file: string): Promise<string | undefined> {
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  const [code, signal] = await once(
    spawn("/bin/sh", ["-c", `${editor} "$1"`, "sh", file], { stdio: "inherit" }),
    "exit",
  );
  if (code === 0) return undefined;
  if (code === 127) return `The editor "${editor}" was not found. Set EDITOR to one that is installed.`;
  return `The editor "${editor}" ended with ${signal ?? `code ${code}`}, so the plan is as it was.`;
}

async function submit(ui: Ui, draft: Draft, revision: number): Promise<void> {
  try {
    const { parsePlanFile } = await import("../../plan/file/parse.ts");
    const { plan: edited, warnings } = parsePlanFile(await readFile(draft.file));
    const edits = editsBetween(draft.base, edited);
    if (edits.length > 0) await ui.thread.send({ type: "edit", revision, edits });
    else ui.say("The plan is as it was.");
    for (const warning of warnings) ui.say(warning, { tone: "warning" });
    if (ticksDiffer(draft.base, edited))
      ui.say("A tick changes no status here: use /skip or /undo.", { tone: "warning" });
  } catch (error) {
    return offerRecovery(ui, draft, error);
  }
  await discard(ui, draft);
}

function ticksDiffer(base: Plan, edited: Plan): boolean {
  const ticked = ({ steps }: Plan, id: string): boolean => steps.some((step) => step.id === id && isFinished(step));
  return edited.steps.some(({ id }) => ticked(base, id) !== ticked(edited, id));
}

function offerRecovery(ui: Ui, draft: Draft, error: unknown): void {
  const stale = error instanceof WaymarkError && error.code === "stale";
  ui.say(messageOf(error), { tone: "bad", details: [`Your edits are kept in ${draft.file}`] });
  const revision = ui.thread.view.plan?.revision;
  const items: MenuItem[] = [
    ...(stale && revision ? [{ label: "Apply mine on top", pick: () => submit(ui, draft, revision) }] : []),
    { label: "Edit again", pick: () => editPlan(ui) },
    { label: "Discard my edits", pick: () => discard(ui, draft) },
  ];
  ui.offer({ title: "Your edits were not applied.", items });
}

async function discard(ui: Ui, { file }: Draft): Promise<void> {
  drafts.delete(ui.thread);
  await rm(dirname(file), { recursive: true, force: true });
}
