import { createHash } from "node:crypto";
import type { SessionLog } from "../engine/run/session-log.ts";
import { formatPlan } from "../plan/file/format.ts";
import { parsePlanFile } from "../plan/file/parse.ts";
import type { FormatName } from "../plan/file/plan-file.ts";
import { isFinished, type Plan } from "../plan/plan.ts";
import { requirePlan } from "../session/decide/plan.ts";
import { changesOf } from "../session/work.ts";
import { decodeText } from "../text/decode.ts";
import { unlessDiskFull } from "../text/errors.ts";
import { hashFiles } from "../workspace/files/content/hashes.ts";
import { contentOf, type FileSession, fileKey, noteFile, originPath, ticksAgree } from "./plan-origin.ts";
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
  options?: { path?: string; newSession?: boolean },
): Promise<{ log: SessionLog; changed: string[]; format: FormatName; warnings: string[] }> {
  const { plan, hashes, format, warnings } = parsePlanFile(file, options);
  const { root, store } = sessions.services;
  const now = root === undefined ? hashes : await hashFiles(root, Object.keys(hashes));
  const changed = Object.keys(hashes).filter((path) => now[path] !== hashes[path]);

  const path = originPath(root, options?.path);
  const text = decodeText(file) ?? "";
  const content = path && contentOf(text, path);
  const ofFile: FileSession | undefined = path ? JSON.parse((await store.get(fileKey(path))) ?? "null") : undefined;
  const known: Known | undefined = JSON.parse((await store.get(nameOf(plan))) ?? "null");
  const last = ofFile && (await stillHolding(sessions, ofFile));
  const carried = last && (last.state.origin.tick || last.state.origin.authored) ? last : undefined;
  const goesOn = path && carried && ofFile?.content === content && ticksAgree(carried.state, text, path);
  const holding = goesOn ? carried : known && (await stillHolding(sessions, known));
  const earlier = options?.newSession ? undefined : holding;
  // Files that the session itself has changed since are not reported.
  const own = new Set(
    !earlier || earlier.state.seq === known?.seq ? [] : changesOf(earlier.state).map(({ path }) => path),
  );

  const log = earlier ?? (await sessions.create());
  if (!earlier) await send(sessions, log, { type: "import", plan });
  if (path && log.state.origin.files.at(-1) !== path) await log.commit([{ type: "origin", file: path }]);
  if (!earlier) await note(log, plan);
  if (path && content) await noteFile(log, path, content);
  await takeOverSource(log, path);
  const told = [...warnings, ...(path && !options?.newSession ? whichSession(path, log, carried, plan) : [])];
  return { log, changed: changed.filter((name) => !own.has(name)), format, warnings: told };
}

/** A saved plan that was edited gets a new session, which is then the one for its author's file too. */
async function takeOverSource(log: SessionLog, applied: string | undefined): Promise<void> {
  const source = log.state.view.plan?.source;
  const stored = source && source !== applied && (await log.store.get(fileKey(source)));
  if (source && stored) await noteFile(log, source, (JSON.parse(stored) as FileSession).content);
}

/** The user must know where what runs is more, or less, than they may think. */
function whichSession(path: string, log: SessionLog, carried: SessionLog | undefined, inFile: Plan): string[] {
  if (!carried) return [];
  if (log.id !== carried.id)
    return [
      `${path} has been edited since session ${carried.id} read it. This is another session, without the checks and the undo of that one. To go on there instead: waymark apply --session ${carried.id}`,
    ];
  const isUnseen = !log.state.started && log.state.revision > 1 && inFile.source === undefined;
  return isUnseen
    ? [`This is ${path} with what plan --from added to it in session ${log.id}. waymark show prints that.`]
    : [];
}

/**
 * A plan that was revised but never started is no longer what the file says, so the file gets a session of its own.
 * That is not so for an author's file, which was read in order to be added to.
 */
async function stillHolding(sessions: OpenSessions, known: Known | FileSession): Promise<SessionLog | undefined> {
  const { session, revision } = known;
  const [listed] = await sessions.services.store.sessions({ prefix: session });
  if (!listed) return undefined;
  const log = await sessions.openListed(listed);
  const { view, started, origin } = log.state;
  const mayBeRevised = started || ("content" in known && origin.authored?.source === known.path);
  const holds = mayBeRevised
    ? view.revisions.some((past) => past.revision === revision)
    : view.plan?.revision === revision;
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
