import { randomInt } from "node:crypto";
import { readCall, withLookAhead } from "../../engine/calls/arguments.ts";
import type { Model, ModelFailure, ModelHooks, ModelReply } from "../../engine/ports.ts";
import type { Effort } from "../../session/effort.ts";
import type { Message } from "../../session/message.ts";
import { english } from "../../text/messages/index.ts";
import { PROJECT_TOOLS } from "../../tools/index.ts";

export const FILE = "code.txt";

const SYSTEM = `You work in a project through tools. Each call carries "progress" (one line: where things stand) and "next_moves" (your next 1 to 5 moves).`;
const TASK = `Read ${FILE} with read_file. Then tell me, in one sentence, the code that it holds.`;

/** What came of a trial. Each part is there only if the one before it worked. */
export interface Exchange {
  first?: ModelReply;
  second?: ModelReply;
  failure?: ModelFailure;
  /** Whether the first reply asked for the file, with arguments that can be read. */
  called: boolean;
  /** What the file was said to hold. */
  code: string;
  seconds: number;
  /** How many pieces of text were streamed. */
  pieces: number;
  notices: string[];
}

export interface TrialOptions {
  effort?: Effort;
  mayDownload: boolean;
  status(text: string): void;
  signal?: AbortSignal;
}

/**
 * Asks for one call, answers it, and reads the reply. The tools are the real ones, so that a server which refuses their
 * schemas does so here. None of them runs, and nothing of the project is sent.
 */
export async function exchange(model: Model, options: TrialOptions): Promise<Exchange> {
  const { effort, mayDownload, status, signal = new AbortController().signal } = options;
  const made: Exchange = {
    called: false,
    code: `${randomInt(100_000, 1_000_000)}`,
    seconds: 0,
    pieces: 0,
    notices: [],
  };
  const hooks: ModelHooks = {
    signal,
    notice: (text) => made.notices.push(english(text)),
    live(event) {
      if (event.type === "status") status(event.text);
      if (event.type === "text") made.pieces = event.restart ? 0 : made.pieces + 1;
    },
  };
  const prepared = await model.prepare(hooks, mayDownload);
  if (prepared.kind === "failure") return { ...made, failure: prepared };
  if (prepared.kind === "download") {
    const message = `It must first be downloaded: add --yes to allow that. ${prepared.what}`;
    return { ...made, failure: { kind: "failure", cause: "settings", about: "model", message } };
  }

  const frame = {
    conversation: `doctor-${made.code}`,
    system: SYSTEM,
    tools: PROJECT_TOOLS.map(withLookAhead),
    effort,
  };
  const asked: Message = { role: "user", text: TASK };
  const began = Date.now();
  const first = await model.reply({ ...frame, messages: [asked] }, hooks);
  if (first.kind === "failure") return { ...made, failure: first };
  made.seconds = (Date.now() - began) / 1000;
  const { text, calls, raw, truncated } = first;
  const wanted = calls.find(
    ({ name, input }) => name === "read_file" && `${readCall(input).args?.path}`.endsWith(FILE),
  );
  if (!wanted || truncated) return { ...made, first };

  const results = calls.map((call): Message => {
    const ok = call === wanted;
    return { role: "tool", id: call.id, name: call.name, ok, text: ok ? `The code is ${made.code}.` : "Not run." };
  });
  const messages: Message[] = [asked, { role: "assistant", text, calls, raw }, ...results];
  const second = await model.reply({ ...frame, messages }, hooks);
  return { ...made, first, called: true, ...(second.kind === "reply" ? { second } : { failure: second }) };
}
