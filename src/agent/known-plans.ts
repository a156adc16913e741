import { createHash } from "node:crypto";
import type { SessionLog } from "../engine/run/session-log.ts";
import { formatPlan } from "../plan/file/format.ts";
import { parsePlanFile } from "../plan/file/parse.ts";
import type { FormatName } from "../plan/file/plan-file.ts";
import { isFinished, type Plan } from "../plan/plan.ts";
import { requirePlan } from "../session/decide/plan.ts";
import { changesOf } from "../session/work.ts";
import { unlessDiskFull } from "../text/errors.ts";
import { hashFiles } from "../workspace/files/content/hashes.ts";
import type { OpenSessions } from "./runtime/open-sessions.ts";
import { send } from "./runtime/send.ts";

/** The session that had or wrote a plan file's content, and where it stood then. */
interface Known {
  session: string;
  revision: number;
  seq: number;
}

export async function exportPlan({ services }: OpenSessions, log: SessionLog): Promise<string> {
  const plan = requirePlan(log.state);
  const files = plan.steps.flatMap((step) => (isFinished(step) ? [] : (step.files ?? [])));
  const text = formatPlan(plan, services.root === undefined ? {} : await hashFiles(services.root, files));
  // Without the note, applying the file starts a new session, in which the finished steps stay finished.
  await note(log, parsePlanFile(text).plan).catch(unlessDiskFull);
  return text;
}

export async function importPlan(
  sessions: OpenSessions,
  file: string | Uint8Array,
  options?: { path?: string },
): Promise<{ log: SessionLog; changed: string[]; format: FormatName; warnings: string[] }> {
  const { plan, hashes, format, warnings } = parsePlanFile(file, options);
  const { root, store } = sessions.services;
  const now = root === undefined ? hashes : await hashFiles(root, Object.keys(hashes));
  const changed = Object.keys(hashes).filter((path) => now[path] !== hashes[path]);

  const stored = await store.get(nameOf(plan));
  const known: Known | undefined = stored && JSON.parse(stored);
  const earlier = known && (await stillHolding(sessions, known));
  if (earlier) {
    // Files that the session itself has changed since are not reported.
    const own = new Set(earlier.state.seq === known.seq ? [] : changesOf(earlier.state).map(({ path }) => path));
    return { log: earlier, changed: changed.filter((path) => !own.has(path)), format, warnings };
  }
  const log = await sessions.create();
  await send(sessions, log, { type: "import", plan });
  await note(log, plan);
  return { log, changed, format, warnings };
}

/** A plan that was revised but never started is no longer what the file says, so the file gets a session of its own. */
async function stillHolding(sessions: OpenSessions, { session, revision }: Known): Promise<SessionLog | undefined> {
  if ((await sessions.services.store.sessions(session)).length === 0) return undefined;
  const log = await sessions.open(session);
  const { view, started } = log.state;
  const holds = started ? view.revisions.some((past) => past.revision === revision) : view.plan?.revision === revision;
  return holds ? log : undefined;
}

function note({ id, state, store }: SessionLog, plan: Plan): Promise<void> {
  const known: Known = { session: id, revision: state.revision, seq: state.seq };
  return store.set(nameOf(plan), JSON.stringify(known));
}

/** By content, so that line ends, the encoding and the file hashes make no difference. */
function nameOf(plan: Plan): string {
  return `plan file ${createHash("sha256").update(formatPlan(plan)).digest("hex")}`;
}
