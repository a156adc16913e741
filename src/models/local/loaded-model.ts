import type { LanguageModelV3CallOptions, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { ModelHooks } from "../../engine/ports.ts";
import { messageOf } from "../../text/errors.ts";
import { say, worded } from "../../text/messages/index.ts";
import { headline } from "../../text/text.ts";
import { ModelFailureError, overflow } from "../failure/error.ts";
import { memoized } from "../memoized.ts";
import { type FinishPart, finishPart } from "../wire/stream-parts.ts";
import { grammarSchema } from "./grammar.ts";
import type { Chat, ChatMessage, ChatWrapper, Library, Llama, Sequence, Weights } from "./library.ts";
import { samplingFor } from "./sampling.ts";
import { Sequences } from "./sequences.ts";

export interface LoadOptions {
  id: string;
  file: string;
  /** The largest window to ask for. */
  context: number;
  useGpu: boolean;
  threads: number;
}

/**
 * Turns thinking off. The grammar applies from the first token, so a reply that opened in a thinking block would have
 * its move read as a thought.
 */
const NO_THINKING = {
  qwen: { thoughts: "discourage" },
  gemma4: { reasoning: false },
  seed: { thinkingBudget: 0 },
  jinjaTemplate: { reasoning: false },
};
const OPEN_REPLY: ChatMessage = { type: "model", response: [] };
const SMALLEST_WINDOW = 4096;
const LEAST_ROOM_TO_REPLY = 128;
const MOST_OUTPUT_TOKENS = 8192;

/** A GGUF model in this process. It serves one request at a time. */
export class LoadedModel {
  private readonly grammarFor = memoized((schema: object) =>
    this.llama.createGrammarForJsonSchema(grammarSchema(schema)),
  );

  private constructor(
    private readonly id: string,
    readonly window: number,
    private readonly llama: Llama,
    private readonly weights: Weights,
    private readonly wrapper: ChatWrapper,
    private readonly chats: Sequences<Chat>,
  ) {}

  static async load(library: Library, options: LoadOptions, loadSignal: AbortSignal): Promise<LoadedModel> {
    let llama: Llama | undefined;
    let complaint: string | undefined;
    try {
      llama = await library.getLlama({
        build: "never",
        gpu: options.useGpu ? "auto" : false,
        maxThreads: options.threads,
        progressLogs: false,
        logLevel: "error",
        logger: (_level, message) => (complaint ??= message),
      });
      const weights = await llama.loadModel({ modelPath: options.file, loadSignal });
      const chatWrapper = library.resolveChatWrapper(weights, {
        warningLogs: false,
        customWrapperSettings: NO_THINKING,
      });
      const threads = Math.min(options.threads, llama.cpuMathCores);
      const newChat = async (min: number, max: number): Promise<{ chat: Chat; size: number }> => {
        const context = await weights.createContext({ contextSize: { min, max }, threads });
        const contextSequence = context.getSequence({ checkpoints: { max: 4 } });
        return {
          chat: new library.LlamaChat({ contextSequence, chatWrapper }),
          size: Math.min(max, context.contextSize),
        };
      };
      const wanted = Math.min(options.context, weights.trainContextSize);
      const { chat, size } = await newChat(Math.min(SMALLEST_WINDOW, wanted), wanted);
      const chats = new Sequences(chat, async () => (await newChat(size, size)).chat);
      return new LoadedModel(options.id, size, llama, weights, chatWrapper, chats);
    } catch (error) {
      await llama?.dispose();
      const why = headline(complaint ?? messageOf(error), 200);
      throw new ModelFailureError(
        "settings",
        `${options.file} did not load (${why}): try a smaller or another model, or Ollama.`,
      );
    }
  }

  get parameters(): number | undefined {
    const sizes = this.weights.fileInfo.fullTensorInfo?.map(({ dimensions }) =>
      dimensions.reduce<number>((size, length) => size * Number(length), 1),
    );
    return sizes?.reduce((sum, size) => sum + size, 0) || undefined;
  }

  async generate(
    call: LanguageModelV3CallOptions,
    conversation: string,
    live: ModelHooks["live"],
    onTextChunk: (text: string) => void,
  ): Promise<FinishPart> {
    const { abortSignal: signal, responseFormat: format } = call;
    const history = historyOf(call.prompt);
    const tokens = this.tokensOf(history);
    // The runtime would make room by dropping the start of the conversation, and say nothing.
    const room = this.window - tokens.length - 8;
    if (room < LEAST_ROOM_TO_REPLY) throw overflow(this.id, this.window);

    const chat = await this.chats.for(conversation);
    const cached = await this.read(chat.sequence, this.lastingStart(history, tokens), signal, live);
    const writtenBefore = chat.sequence.tokenMeter.usedOutputTokens;
    const { metadata } = await chat.generateResponse(history, {
      grammar: format?.type === "json" && format.schema ? await this.grammarFor(format.schema) : undefined,
      maxTokens: Math.min(room, call.maxOutputTokens ?? MOST_OUTPUT_TOKENS),
      ...samplingFor(this.weights.fileInfo.metadata.general.architecture, call.temperature),
      signal,
      onTextChunk,
    });
    const output = chat.sequence.tokenMeter.usedOutputTokens - writtenBefore;
    return finishPart(metadata.stopReason === "maxTokens" ? "length" : "stop", {
      input: tokens.length,
      output,
      cached,
    });
  }

  close(): Promise<void> {
    return this.llama.dispose();
  }

  private tokensOf(history: ChatMessage[]): number[] {
    const { contextText } = this.wrapper.generateContextState({ chatHistory: [...history, OPEN_REPLY] });
    return contextText.tokenize(this.weights.tokenizer);
  }

  /**
   * The prefix that the next request will share. Some templates drop a reply's opening tokens once the reply is in the
   * history.
   */
  private lastingStart(history: ChatMessage[], tokens: number[]): number[] {
    const next = this.tokensOf([...history, { type: "model", response: ["."] }, { type: "user", text: "." }]);
    const differsAt = tokens.findIndex((token, index) => token !== next[index]);
    return tokens.slice(0, differsAt === -1 ? -1 : differsAt);
  }

  /**
   * Evaluates the prompt in small batches, since a batch cannot be interrupted. Returns how many tokens were already
   * cached.
   */
  private async read(
    sequence: Sequence,
    tokens: number[],
    signal: AbortSignal | undefined,
    live: ModelHooks["live"],
  ): Promise<number> {
    await sequence.adaptStateToTokens(tokens, false);
    const known = sequence.nextTokenIndex;
    const piece = this.llama.gpu ? 512 : 64;
    const startedAt = Date.now();
    for (let at = known; at < tokens.length; at += piece) {
      signal?.throwIfAborted();
      const fraction = (at - known) / (tokens.length - known);
      if (Date.now() - startedAt > 1000) live({ type: "status", ...worded("text", say("reading_prompt")), fraction });
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + piece));
    }
    // A recurrent model, such as Qwen 3.5, can go back only to a checkpoint.
    if (sequence.needsCheckpoints) await sequence.takeCheckpoint();
    return known;
  }
}

function historyOf(prompt: LanguageModelV3Prompt): ChatMessage[] {
  return prompt.map(({ role, content }) => {
    if (role === "system") return { type: "system", text: content };
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return role === "assistant" ? { type: "model", response: [text] } : { type: "user", text };
  });
}
