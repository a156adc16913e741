import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { SessionLog } from "../engine/run/session-log.ts";
import { stepsInFile } from "../engine/ticks/find.ts";
import { parsePlanFile } from "../plan/file/parse.ts";
import { type Plan, PlanError } from "../plan/plan.ts";
import { markedSteps, withoutTicks } from "../plan/ticks/marks.ts";
import type { Command } from "../session/commands.ts";
import type { SessionState } from "../session/state.ts";
import { WaymarkError } from "../text/errors.ts";
import { headline } from "../text/text.ts";
import { within } from "../workspace/files/paths.ts";

export type From = NonNullable<Extract<Command, { type: "message" }>["from"]>;

/** The session that last took its plan from a file. `content` is a hash of all in the file but its ticks. */
export interface FileSession {
  session: string;
  revision: number;
  path: string;
  content: string;
}

/** These say what is wanted. A list in one is seldom the work to do. */
const NO_PLANS = /^(spec|requirements|design|proposal|prd|research|readme)\./i;

/** The path that a session knows a file by. There is none for what is no ordinary file, or with no project. */
export function originPath(root: string | undefined, path: string | undefined): string | undefined {
  if (root === undefined || path === undefined) return undefined;
  if (/^\/(dev\/(fd|std)|proc\/)/.test(path) || !statSync(resolve(root, path), { throwIfNoEntry: false })?.isFile())
    return undefined;
  const real = realpathSync(resolve(root, path));
  return within(realpathSync(root), real) ?? real;
}

/** What the model starts from, and the message that asks for the rest. `guidance` is what the user added. */
export function readFrom(
  root: string | undefined,
  from: From,
  guidance: string,
): { authored: Plan; text: string; warnings: string[] } {
  const source = originPath(root, from.path);
  const name = source ?? "the document";
  if (!from.text.trim()) throw new WaymarkError("invalid", `There is nothing to plan from: ${name} is empty.`);
  const { plan, warnings } = from.asDocument ? { warnings: [] } : asPlan(from, name);
  if (plan?.status === "completed")
    throw new WaymarkError(
      "refused",
      `Every step of ${name} is finished. To plan from its text all the same, use --as-document.`,
    );
  const title = headline(/^#\s+(.+)/m.exec(from.text)?.[1] ?? "", 200);
  const document: Plan = {
    title,
    task: "",
    notes: from.text.trim(),
    limits: {},
    steps: [],
    revision: 0,
    status: "ready",
  };
  const request = plan
    ? `Give each unfinished step of ${name} the files and the check that it lacks.`
    : `Do what ${name} asks.`;
  const authored = plan ?? document;
  return {
    authored: { ...authored, source: authored.source ?? source },
    text: `${request}\n\n${guidance}`.trim(),
    warnings,
  };
}

function asPlan({ text, path }: From, name: string): { plan?: Plan; warnings: string[] } {
  try {
    const { plan, warnings, format, places } = parsePlanFile(text, { path });
    if (format !== "Markdown") return { plan, warnings };
    if (NO_PLANS.test(basename(path ?? ""))) return { warnings: [] };
    if (warnings.length === 0 || places.size > 0) return { plan, warnings };
    return { warnings: [`It is not clear which list of ${name} holds the steps, so the model plans from its text.`] };
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
    const broken = `${name} cannot be read as a plan, so the model plans from its text: ${error.message}`;
    return { warnings: /has no steps/.test(error.message) ? [] : [broken] };
  }
}

export function fileKey(path: string): string {
  return `plan path ${path}`;
}

export function contentOf(text: string, path: string): string {
  return createHash("sha256").update(withoutTicks(text, path)).digest("hex");
}

export function noteFile({ id, state, store }: SessionLog, path: string, content: string): Promise<void> {
  const noted: FileSession = { session: id, revision: state.revision, path, content };
  return store.set(fileKey(path), JSON.stringify(noted));
}

/** Whether the file's ticks are the session's own: each says what the session does, or what it last wrote there. */
export function ticksAgree(state: SessionState, text: string, path: string): boolean {
  const found = stepsInFile(state, markedSteps(text, path));
  const written = state.origin.ticks.get(path)?.done;
  return (state.view.plan?.steps ?? []).every(({ id, status }) => {
    const ticked = found.get(id)?.step.status === "completed";
    return !found.has(id) || ticked === (status === "completed") || ticked === (written?.has(id) ?? false);
  });
}

/** After `plan --from`, applying the author's file goes on with what was made of it. */
export async function noteFrom(log: SessionLog, { text, path }: From, root: string | undefined): Promise<void> {
  const file = originPath(root, path);
  if (file && log.state.view.plan) await noteFile(log, file, contentOf(text, file));
}
