import type { GuidedTry } from "../../session/guided.ts";
import type { NewEvent } from "../../session/log.ts";
import type { Message } from "../../session/message.ts";
import { notice } from "../../session/notice.ts";
import { scopeOf } from "../../session/state.ts";
import { emptyView } from "../../session/view.ts";
import { say } from "../../text/messages/index.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { INTERRUPTED } from "../calls/execute.ts";
import { messageAwaitsHooks } from "../hooks/due.ts";
import { stopFor } from "../moves/model.ts";
import { keepStopped, moveMade } from "../moves/move.ts";
import { request } from "../moves/request.ts";
import type { ModelReply } from "../ports.ts";
import { whyNoMove } from "../run/budget.ts";
import { laneIn, type RunContext, type Stop } from "../run/context.ts";
import { backgroundOf } from "./background.ts";
import { isSmall } from "./choice.ts";
import { deletes } from "./deletion.ts";
import type { GuidedFile, GuidedStep } from "./files.ts";
import { askForFile, askWhetherToDelete, exampleFor, SYSTEM } from "./prompt.ts";
import { type Reading, readFile, removal, saysYes } from "./reading.ts";

const MOST_REFUSALS = 4;
/** A small model's first answer is best with little chance in it. Later ones must differ from it. */
const TEMPERATURE = { first: 0.1, later: 0.6 };
/** A reply may be twice as long as the file, and this many tokens more. */
const ROOM_TO_GROW = 1500;
/** How the result of a call starts that nobody has refused. */
const NOT_REFUSED = [INTERRUPTED, "Not run: the user changed"];
const NO_REPLY: ModelReply = { kind: "reply", text: "", calls: [], usage: emptyView.usage, truncated: false };

interface Question {
  brief(): string;
  /** It goes before the brief. */
  example?: Message[];
  temperature: number;
  read(reply: ModelReply): Reading;
}

/** One action of a guided try: the next file's new content or its deletion, and after the last file the claim. */
export async function guidedMove(run: RunContext, guided: GuidedStep): Promise<Stop | undefined> {
  const progress = guided.attempt.guided;
  if (!progress) return undefined;
  const file = guided.files.find(
    ({ path, deleted, now }) => !progress.done.includes(path) && !(deleted && now === null),
  );
  if (!file) return claim(run, guided, "completed", summaryOf(guided));
  const givenUp = whyGiveUp(file, progress);
  if (givenUp) return claim(run, guided, "failed", givenUp);
  if (!file.deleted) return whyNoMove(run) ?? askModel(run, guided, file, progress);
  const opened = await open(run, guided, () => `Delete ${file.listed}.`);
  return opened ? store(run, guided, file, NO_REPLY, removal(file)) : undefined;
}

/** Where the plan leaves open whether the file goes, an edit is tried first: it is the smaller harm. */
async function askModel(
  run: RunContext,
  guided: GuidedStep,
  file: GuidedFile,
  progress: GuidedTry,
): Promise<Stop | undefined> {
  const isRetry = guided.attempt.tries > 0 || progress.refusals.length > 0;
  const mayGo =
    file.was !== null && !progress.asked.includes(file.path) && deletes(guided.step, file.listed) === "maybe";
  if (isRetry && mayGo) {
    return ask(run, guided, file, {
      brief: () => askWhetherToDelete(guided, file),
      temperature: TEMPERATURE.first,
      read: ({ text }) => ({ asked: true, ...(saysYes(text) && removal(file)) }),
    });
  }
  const background = await backgroundOf(run, guided, file);
  return ask(run, guided, file, {
    brief: () => askForFile(run.log.state, guided, file, background),
    example: exampleFor(file),
    temperature: isRetry ? TEMPERATURE.later : TEMPERATURE.first,
    read: (reply) => readFile(guided, file, background, reply),
  });
}

/**
 * Each request is a conversation of its own, whose fingerprint makes a later move with tools start from the brief.
 * Returns false where the user has acted meanwhile, so that the move loop must look again.
 */
async function open(run: RunContext, { attempt }: GuidedStep, brief: () => string): Promise<boolean> {
  const id = run.newId();
  const fixed = { mode: "agent" as const, fingerprint: "guided", recall: false, images: [], overhead: 0 };
  await run.commit(({ view }): NewEvent[] => {
    const stillWanted = view.mode === "agent" && laneIn(run).attempt === attempt && !messageAwaitsHooks(run);
    return stillWanted ? [{ type: "conversation_started", lane: run.lane, id, ...fixed, brief: brief() }] : [];
  });
  return laneIn(run).conversation?.id === id;
}

async function ask(
  run: RunContext,
  guided: GuidedStep,
  file: GuidedFile,
  { brief, example = [], temperature, read }: Question,
): Promise<Stop | undefined> {
  // Larger models may think first, and some hosted ones refuse a temperature.
  const sampling = (await isSmall(run)) && {
    temperature,
    maxOutputTokens: 2 * estimateTokens(file.was ?? "") + ROOM_TO_GROW,
  };
  const opened = await open(run, guided, brief);
  const lane = laneIn(run);
  if (!opened || !lane.conversation) return undefined;
  const scope = scopeOf(lane);
  const { state } = run.log;
  const asked = { revision: state.revision, heard: state.dialogue.length };
  const conversation = { ...lane.conversation, messages: [...example, ...lane.conversation.messages] };
  const reply = await request(run, run.model("agent"), conversation, { system: SYSTEM, tools: [], ...sampling });
  if (reply.kind === "stopped") return keepStopped(run, reply, scope);
  if (reply.kind === "failure") return stopFor(run, reply);
  // The reply knows nothing of what the user has said or edited since, so the file is asked for again.
  const isOutdated =
    state.revision !== asked.revision || state.dialogue.slice(asked.heard).some(({ role }) => role === "user");
  if (!isOutdated) return store(run, guided, file, reply, read(reply));
  await run.commit([moveMade(run, { ...reply, calls: [] }, scope)]);
  return undefined;
}

/** Stores the move. Its call is then pending like any other, so limits, consent and snapshots apply to it. */
async function store(
  run: RunContext,
  { step, attempt }: GuidedStep,
  { path, listed }: GuidedFile,
  reply: ModelReply,
  { call, ...reading }: Reading,
): Promise<undefined> {
  const calls = call ? [{ id: run.newId(), name: call.name, input: JSON.stringify(call.args) }] : [];
  const scope = { conversation: laneIn(run).conversation?.id, step: step.id, attempt: attempt.id };
  const made = moveMade(run, { ...reply, calls }, scope);
  const text = say("guided_reply_unused", { file: listed, why: reading.refusal?.why ?? "" });
  const told: NewEvent[] = reading.refusal ? [notice("info", text, step.id)] : [];
  await run.commit([{ ...made, inner: { ...made.inner, guided: { path, ...reading } } }, ...told]);
  return undefined;
}

function whyGiveUp({ listed, deleted }: GuidedFile, { refusals }: GuidedTry): string | undefined {
  const last = refusals.at(-1);
  // The same command would be refused again, and the user asked again.
  if (deleted && last && !NOT_REFUSED.some((start) => last.why.startsWith(start)))
    return `${listed} was not deleted. ${last.why}`;
  if (!last || refusals.length < MOST_REFUSALS) return undefined;
  if (last.kind === "call") return `${listed} was not written. ${last.why}`;
  return `The model sent no usable content for ${listed} in ${MOST_REFUSALS} replies. The last one ${last.why}.`;
}

function summaryOf({ files }: GuidedStep): string {
  const verbOf = ({ was, now }: GuidedFile): string =>
    was === now ? "Did not change" : now === null ? "Deleted" : was === null ? "Created" : "Changed";
  return files.map((file) => `${verbOf(file)} ${file.listed}.`).join(" ");
}

async function claim(
  run: RunContext,
  { attempt }: GuidedStep,
  outcome: "completed" | "failed",
  summary: string,
): Promise<undefined> {
  const claimed: NewEvent = { type: "claimed", lane: run.lane, claim: { outcome, summary } };
  await run.commit(() => (laneIn(run).attempt === attempt ? [claimed] : []));
  return undefined;
}
