import { whyNotWritable } from "../../plan/limits/limits.ts";
import type { Step } from "../../plan/plan.ts";
import { compose } from "../../session/changes.ts";
import type { Seen } from "../../session/seen.ts";
import { type Attempt, stepOf, workOf } from "../../session/state.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { limitsInForce } from "../consent/limits-in-force.ts";
import { hooksGuardReads } from "../hooks/due.ts";
import type { FileText, Workspace } from "../ports.ts";
import type { RunContext } from "../run/context.ts";
import { deletes } from "./deletion.ts";

/** A longer file takes a small model minutes to write out, and it seldom copies one without a slip. */
const LONGEST = { tokens: 2000, shareOfWindow: 0.25 };
/** No file has this hash, so one that appears while the model writes is not overwritten. */
const NO_FILE: Seen = "none";

export interface GuidedFile {
  /** As the step lists it, and with links followed. */
  listed: string;
  path: string;
  /** Its text before the step changed it, and its text now. `null` is no file. */
  was: string | null;
  now: string | null;
  seen: Seen;
  deleted: boolean;
}

export interface GuidedStep {
  step: Step;
  attempt: Attempt;
  workspace: Workspace;
  /** In the order of work: deletions come last, since what they hold may be moving to another file. */
  files: GuidedFile[];
}

/** The attempt's step with its files, or why it cannot be guided. */
export async function guidedStep(run: RunContext, attempt: Attempt): Promise<GuidedStep | string> {
  const { workspace } = run;
  const step = stepOf(run.log.state, attempt.step);
  if (!step) return "it has no plan";
  if (!workspace || !step.files?.length) return "it lists no files";
  const files = new Map<string, GuidedFile>();
  for (const listed of step.files) {
    const file = await guidedFile(run, { step, attempt, workspace }, listed);
    if (typeof file === "string") return `${listed} ${file}`;
    files.set(file.path, file);
  }
  return { step, attempt, workspace, files: [...files.values()].sort((a, b) => Number(a.deleted) - Number(b.deleted)) };
}

async function guidedFile(
  run: RunContext,
  { step, attempt, workspace }: Omit<GuidedStep, "files">,
  listed: string,
): Promise<GuidedFile | string> {
  const found = await workspace.readText(listed);
  const { path, kind } = found;
  if (kind === "folder" || listed.endsWith("/")) return "is a folder";
  if (kind === "missing" && /[*?]|\{.*,.*\}/.test(listed)) return "is a pattern";
  if (kind === "unreadable" || kind === "special") return "cannot be read";
  if (whyNotWritable(path, limitsInForce(run.log.state, workspace))) return "is beyond the limits";

  const was = await textBefore(run, attempt, workspace, found);
  const withheld = found.secret ? "is a secret file" : hooksGuardReads(run) && "is behind a hook on read_file";
  const isShown = was !== undefined && (was === null || !withheld);
  const fits = estimateTokens(was ?? "") <= Math.min(LONGEST.tokens, run.model("agent").window * LONGEST.shareOfWindow);
  const now = kind === "missing" ? null : kind === "text" ? found.text : "";
  const file = { listed, path, now, seen: kind === "text" ? found.seen : NO_FILE };
  if (deletes(step, listed) === "yes") return { ...file, was: isShown && fits ? was : "", deleted: true };
  if (kind === "huge" || !fits) return "is too long to write out whole";
  if (!isShown) return withheld || "is not text";
  return { ...file, was, deleted: false };
}

/** The file without the step's own changes. An edit that somebody else has made since is the new start. */
async function textBefore(
  run: RunContext,
  attempt: Attempt,
  workspace: Workspace,
  found: FileText,
): Promise<string | null | undefined> {
  const now = found.kind === "text" ? found.text : found.kind === "missing" ? null : undefined;
  const own = compose(workOf(run.log.state, attempt)?.changes ?? []).findLast(({ path }) => path === found.path);
  if (!own || (found.kind === "text" && found.unsaved)) return now;
  const version = (await workspace.versions([found.path])).get(found.path) ?? null;
  if (version !== own.after) return now;
  return own.before === null ? null : ((await workspace.textOfVersion(own.before)) ?? now);
}
