import { setTimeout as sleep } from "node:timers/promises";
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import { count } from "../../text/text.ts";
import { finishPart, streamOf } from "../wire/stream-parts.ts";
import { requestOf, type ScriptedRequest } from "./request.ts";

export interface ScriptedReply {
  text?: string;
  thoughts?: string;
  /** `arguments` given as a string are sent as they are, so they may be broken JSON. */
  calls?: { name: string; arguments?: Record<string, unknown> | string }[];
  /** The token counts to report. The default is a quarter of the characters. */
  usage?: { input?: number; output?: number };
}

export type Replier = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

/** One entry for each request, in order, or one function that answers them all. */
export type Script = readonly (ScriptedReply | Replier)[] | Replier;

export interface ScriptOptions {
  /** Milliseconds before each reply. */
  delay?: number;
  /** Milliseconds between words. With it, text is streamed a word at a time. */
  wordDelay?: number;
}

export interface ScriptedModel extends LanguageModelV3 {
  /** What the model was sent, oldest first. */
  readonly requests: ScriptedRequest[];
}

/**
 * A model whose replies are written beforehand, for tests and demonstrations.
 *
 * @example
 * const model = scriptedModel([{ calls: [{ name: "read_file", arguments: { path: "a.txt" } }] }, { text: "It is empty." }]);
 * const agent = createAgent({ model, project: "." });
 */
export function scriptedModel(script: Script, { delay, wordDelay }: ScriptOptions = {}): ScriptedModel {
  const requests: ScriptedRequest[] = [];

  async function doGenerate(options: LanguageModelV3CallOptions): Promise<LanguageModelV3GenerateResult> {
    const request = requestOf(options);
    const nth = requests.push(request);
    const reply = await replyAt(script, nth, request);
    if (delay) await sleep(delay, undefined, { signal: options.abortSignal });
    const { finishReason, usage } = finishPart(reply.calls?.length ? "tool-calls" : "stop", {
      input: reply.usage?.input ?? Math.ceil(request.text.length / 4),
      output: reply.usage?.output ?? Math.ceil(JSON.stringify(reply).length / 4),
    });
    return { content: contentOf(reply, nth), finishReason, usage, warnings: [] };
  }

  return {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: "script",
    supportedUrls: {},
    requests,
    doGenerate,
    doStream: async (options) => ({
      stream: streamOf(partsOf(await doGenerate(options), wordDelay, options.abortSignal)),
    }),
  };
}

async function replyAt(script: Script, nth: number, request: ScriptedRequest): Promise<ScriptedReply> {
  if (typeof script === "function") return script(request);
  const entry = script[nth - 1];
  if (entry) return typeof entry === "function" ? entry(request) : entry;
  const last = request.messages.at(-1)?.text.slice(-300);
  throw new Error(`The script ran out after ${count(script.length, "request")}. The next one ends with: ${last}`);
}

function contentOf({ text, thoughts, calls = [] }: ScriptedReply, nth: number): LanguageModelV3Content[] {
  const called = calls.map(
    ({ name, arguments: args = {} }, index): LanguageModelV3Content => ({
      type: "tool-call",
      toolCallId: `call_${nth}_${index + 1}`,
      toolName: name,
      input: typeof args === "string" ? args : JSON.stringify(args),
    }),
  );
  const said: LanguageModelV3Content[] = text ? [{ type: "text", text }, ...called] : called;
  return thoughts ? [{ type: "reasoning", text: thoughts }, ...said] : said;
}

async function* partsOf(
  { content, finishReason, usage }: LanguageModelV3GenerateResult,
  wordDelay: number | undefined,
  signal: AbortSignal | undefined,
): AsyncGenerator<LanguageModelV3StreamPart> {
  for (const part of content) {
    if (part.type === "tool-call") yield part;
    if (part.type === "reasoning") yield { type: "reasoning-delta", id: "thoughts", delta: part.text };
    if (part.type !== "text") continue;
    yield { type: "text-start", id: "text" };
    for (const delta of wordDelay === undefined ? [part.text] : part.text.split(/(?<=\s)(?=\S)/)) {
      yield { type: "text-delta", id: "text", delta };
      if (wordDelay) await sleep(wordDelay, undefined, { signal });
    }
    yield { type: "text-end", id: "text" };
  }
  yield { type: "finish", finishReason, usage };
}
