import type { Sampling } from "./sampling.ts";

/** The part of node-llama-cpp that is used here. The package is fetched at run time, so its own types are not at hand. */
export interface Library {
  getLlama(options: {
    build: "never";
    gpu: "auto" | false;
    maxThreads: number;
    progressLogs: false;
    logLevel: "error";
    logger(level: string, message: string): void;
  }): Promise<Llama>;
  resolveChatWrapper(model: Weights, options: { warningLogs: false; customWrapperSettings: object }): ChatWrapper;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: ChatWrapper }) => Chat;
}

export interface Llama {
  readonly gpu: string | false;
  readonly cpuMathCores: number;
  loadModel(options: { modelPath: string; loadSignal: AbortSignal }): Promise<Weights>;
  createGrammarForJsonSchema(schema: object): Promise<Grammar>;
  dispose(): Promise<void>;
}

export interface Weights {
  readonly trainContextSize: number;
  readonly tokenizer: unknown;
  readonly fileInfo: {
    readonly fullTensorInfo?: readonly { readonly dimensions: readonly (number | bigint)[] }[];
    readonly metadata: { readonly general: { readonly architecture: string } };
  };
  createContext(options: { contextSize: { min: number; max: number }; threads: number }): Promise<{
    readonly contextSize: number;
    getSequence(options: { checkpoints: { max: number } }): Sequence;
  }>;
}

/** The tokens that the model has read, with its state after them. */
export interface Sequence {
  readonly nextTokenIndex: number;
  readonly needsCheckpoints: boolean;
  readonly tokenMeter: { readonly usedOutputTokens: number };
  adaptStateToTokens(tokens: number[], allowShift: false): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  takeCheckpoint(): Promise<void>;
}

export type Grammar = { readonly grammar: string };
export type ChatMessage = { type: "system" | "user"; text: string } | { type: "model"; response: string[] };

export interface ChatWrapper {
  generateContextState(options: { chatHistory: ChatMessage[] }): {
    contextText: { tokenize(tokenizer: unknown): number[] };
  };
}

export interface Chat {
  readonly sequence: Sequence;
  generateResponse(
    history: ChatMessage[],
    options: Sampling & {
      grammar: Grammar | undefined;
      maxTokens: number;
      signal: AbortSignal | undefined;
      onTextChunk(text: string): void;
    },
  ): Promise<{ metadata: { stopReason: string } }>;
}
