import type { GuidedMove, GuidedTry } from "../../session/guided.ts";
import type { NewEvent } from "../../session/log.ts";
import { scopeOf } from "../../session/state.ts";
import { emptyView } from "../../session/view.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { INTERRUPTED } from "../calls/execute.ts";
import { stopFor } from "../moves/model.ts";
import { keepStopped, moveMade } from "../moves/move.ts";
import { request } from "../moves/request.ts";
import type { ModelReply } from "../ports.ts";
import { whyNoMove } from "../run/budget.ts";
import { laneIn, type RunContext, type Stop } from "../run/context.ts";
import { backgroundOf } from "./background.ts";
import { isSmall } from "./choice.ts";
import { deletes } from "./deletion.ts";
import { contentIn } from "./fences.ts";
import type { GuidedFile, GuidedStep } from "./files.ts";
import { askForFile, askWhetherToDelete, SYSTEM } from "./prompt.ts";
import { vet } from "./vet.ts";

const MOST_REFUSALS = 4;
/** A small model's first answer is best with little chance in it. Later ones must differ from it. */
const TEMPERATURE = { first: 0.1, later: 0.7 };
/** A reply may be twice as long as the file, and this many tokens more. */
const ROOM_TO_GROW = 1500;
const NO_REPLY: ModelReply = { kind: "reply", text: "", calls: [], usage: emptyView.usage, truncated: false };

/** What the engine makes of a reply: a call in the model's place, or a reason for none. */
type Reading = Omit<GuidedMove, "path"> & { call?: { name: string; args: object } };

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
  if (file.deleted) {
    await open(run, () => `Delete ${file.listed}.`);
    return store(run, guided, file, NO_REPLY, removal(file));
  }
  const stop = whyNoMove(run);
  if (stop) return stop;

  const isRetry = guided.attempt.tries > 0 || progress.refusals.length > 0;
  if (
    isRetry &&
    file.was !== null &&
    !progress.asked.includes(file.path) &&
    deletes(guided.step, file.listed) === "maybe"
  ) {
    await open(run, () => askWhetherToDelete(guided, file));
    return ask(run, guided, file, TEMPERATURE.first, ({ text }) => ({
      asked: true,
      ...(/^\W*yes\b/i.test(text) && removal(file)),
    }));
  }
  const background = await backgroundOf(run, guided, file);
  await open(run, () => askForFile(run.log.state, guided, file, background));
  return ask(run, guided, file, isRetry ? TEMPERATURE.later : TEMPERATURE.first, (reply) =>
    readFile(guided, file, reply),
  );
}

/** Each request is a conversation of its own. Its fingerprint makes a later move with tools start from the brief. */
function open(run: RunContext, brief: () => string): Promise<void> {
  const fixed = { mode: "agent" as const, fingerprint: "guided", recall: false, images: [], overhead: 0 };
  return run.commit(({ view }): NewEvent[] =>
    view.mode === "agent"
      ? [{ type: "conversation_started", lane: run.lane, id: run.newId(), ...fixed, brief: brief() }]
      : [],
  );
}

async function ask(
  run: RunContext,
  guided: GuidedStep,
  file: GuidedFile,
  temperature: number,
  read: (reply: ModelReply) => Reading,
): Promise<Stop | undefined> {
  // Larger models may think first, and some hosted ones refuse a temperature.
  const sampling = (await isSmall(run)) && {
    temperature,
    maxOutputTokens: 2 * estimateTokens(file.was ?? "") + ROOM_TO_GROW,
  };
  const lane = laneIn(run);
  if (!lane.conversation || lane.attempt !== guided.attempt || run.signal.aborted) return undefined;
  const scope = scopeOf(lane);
  const reply = await request(run, run.model("agent"), lane.conversation, { system: SYSTEM, tools: [], ...sampling });
  if (reply.kind === "stopped") return keepStopped(run, reply, scope);
  if (reply.kind === "failure") return stopFor(run, reply);
  return store(run, guided, file, reply, read(reply));
}

function readFile({ step, attempt, files }: GuidedStep, file: GuidedFile, reply: ModelReply): Reading {
  if (reply.truncated)
    return { refusal: { kind: "form", why: reply.looped ? "kept repeating itself" : "was cut off before its end" } };
  const content = contentIn(reply.text, file.path, file.was);
  if (content === undefined) return { refusal: { kind: "form", why: "held no complete code block" } };
  const refusal = vet(step, file, content);
  if (refusal) return { refusal };

  // The step may be done already, or its check may have failed by chance. So a model that insists has its way, if a check can tell.
  const { done = [], refusals = [] } = attempt.guided ?? {};
  const others = files.filter((other) => other !== file);
  const isAlone = others.every(({ path, was, now }) => done.includes(path) && was === now);
  const insists = step.check !== undefined && refusals.some(({ kind }) => kind === "same");
  if (isAlone && !insists && content === file.was) return { refusal: { kind: "same", why: "changed nothing" } };
  if (others.length === 0 && !insists && content === file.now && attempt.tries > 0)
    return { refusal: { kind: "same", why: "was the same as the wrong answer" } };
  if (content === file.now) return {};
  return { seen: file.seen, call: { name: "write_file", args: { path: file.listed, content } } };
}

function removal({ listed }: GuidedFile): Reading {
  const word = /^[\w./-]+$/.test(listed) ? listed : `'${listed.replaceAll("'", "'\\''")}'`;
  return { call: { name: "run_command", args: { command: `rm -- ${word}` } } };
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
  const text = `The reply for ${listed} was not used, because it ${reading.refusal?.why}.`;
  const told: NewEvent[] = reading.refusal ? [{ type: "notice", level: "info", text, step: step.id }] : [];
  await run.commit([{ ...made, inner: { ...made.inner, guided: { path, ...reading } } }, ...told]);
  return undefined;
}

function whyGiveUp({ listed, deleted }: GuidedFile, { refusals }: GuidedTry): string | undefined {
  const last = refusals.at(-1);
  // The same command would be refused again, and the user asked again.
  if (deleted && last && !last.why.startsWith(INTERRUPTED)) return `${listed} was not deleted. ${last.why}`;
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
