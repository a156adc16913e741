import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { ModelReply } from "../../engine/ports.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { finishPart } from "./stream-parts.ts";

/** How long an exact repetition must run, in characters and in rounds. A table may well have many rows alike. */
const PROSE = { length: 800, rounds: 5 };
const BLANK = { length: 2000, rounds: 5 };
const DATA = { length: 20_000, rounds: 10 };
/** Nothing is gained by cutting a reply that arrives in a few large pieces. */
const PIECES_BETWEEN_LOOKS = 32;
/** On the `schema` wire a call is text, as is one that the server has not read. */
const CALL_AS_TEXT = /"action"\s*:\s*\{\s*"tool"\s*:\s*"(?!reply)|<tool_call>/;

/** Watches one reply, and ends it where it has begun to say the same thing for ever. */
export class LoopGuard {
  private readonly controller = new AbortController();
  /** Aborts once a loop is found, so that the server stops writing. */
  readonly signal = this.controller.signal;
  private readonly channels = new Map<string, { text: string; pieces: number; lookedAt: number }>();
  /** How many characters at the end of the reply's text only repeat. */
  private surplus = 0;

  /** Passes the parts on. After a loop it ends them as the output limit would. */
  async *watch(stream: AsyncIterable<LanguageModelV3StreamPart>): AsyncGenerator<LanguageModelV3StreamPart> {
    for await (const part of stream) {
      yield part;
      if (!this.loopsWith(part)) continue;
      yield finishPart("length", {});
      this.controller.abort();
      return;
    }
  }

  /** The reply without its repetition, which would teach the model to go on with it. Its usage is an estimate. */
  cutShort(reply: ModelReply, inputTokens: number): ModelReply {
    const output = [...this.channels.values()].reduce((sum, { text }) => sum + estimateTokens(text), 0);
    const text = reply.text.slice(0, reply.text.length - this.surplus).replace(/[\ud800-\udbff]$/, "");
    return {
      kind: "reply",
      text,
      calls: [],
      usage: { input: inputTokens, output, cached: 0 },
      truncated: true,
      looped: true,
    };
  }

  private loopsWith(part: LanguageModelV3StreamPart): boolean {
    const piece = "delta" in part ? part.delta : part.type === "tool-call" ? part.toolName + part.input : "";
    if (!piece) return false;
    const channel = this.channels.get(part.type) ?? { text: "", pieces: 0, lookedAt: 0 };
    this.channels.set(part.type, channel);
    channel.text += piece;
    const { length } = channel.text;
    // The looks grow rarer as the text grows, so a long reply costs little.
    if (++channel.pieces < PIECES_BETWEEN_LOOKS || length < channel.lookedAt * 1.05) return false;
    Object.assign(channel, { pieces: 0, lookedAt: length });
    const surplus = repetitionIn(channel.text, part.type.startsWith("tool-"));
    if (part.type === "text-delta") this.surplus = surplus;
    return surplus > 0;
  }
}

/** How many characters at the text's end are a loop, less its first round. It is 0 where there is no loop. */
function repetitionIn(text: string, isCall: boolean): number {
  const isData = isCall || CALL_AS_TEXT.test(text) || (text.match(/^[ \t]*(```|~~~)/gm)?.length ?? 0) % 2 === 1;
  const { length, period } = longestRepetition(text.slice(-2 * DATA.length), PROSE.rounds);
  const round = text.slice(text.length - period);
  const letters = round.replace(/[^\p{L}\p{M}]/gu, "").length;
  const isProse = !isData && letters > period / 2 && !/[|\t]|\S,\S/.test(round);
  const least = !round.trim() ? BLANK : isProse ? PROSE : DATA;
  return length >= least.length && length >= period * least.rounds ? length - period : 0;
}

/** The longest end of the text that is one stretch said at least `rounds` times, by the prefix function of its reverse. */
function longestRepetition(text: string, rounds: number): { length: number; period: number } {
  const at = (index: number): number => text.charCodeAt(text.length - 1 - index);
  const borders = new Uint32Array(text.length);
  let found = { length: 0, period: 0 };
  for (let index = 1, border = 0; index < text.length; index++) {
    while (border > 0 && at(index) !== at(border)) border = borders[border - 1] ?? 0;
    if (at(index) === at(border)) border++;
    borders[index] = border;
    const period = index + 1 - border;
    if (index + 1 >= period * rounds) found = { length: index + 1, period };
  }
  return found;
}
