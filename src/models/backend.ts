import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { ModelFailure, ModelHooks } from "../engine/ports.ts";
import type { Env } from "../system/env.ts";
import { figure } from "../text/text.ts";

export type Wire = "tools" | "schema";

/** The window, in tokens, where nothing says otherwise. */
export const USUAL_WINDOW = 128_000;

export interface ModelOptions {
  baseUrl?: string;
  wire?: Wire;
  /** The context window, in tokens. */
  context?: number;
  env: Env;
  /** The state folder, which holds local models and their runtime. */
  state: string;
}

/** What is known of a model before any of its provider's code is loaded. */
export interface Source {
  id: string;
  /** The window to assume until the backend knows better. */
  window: number;
  /** The wire to start on, where that is not `tools`. */
  wire?: Wire;
  server?: Server;
  load(): Promise<Backend>;
}

/** What a message about a failed request needs to know. */
export interface Server {
  url: URL;
  key?: string;
  keyVariable?: string;
  /** What to do where the server is down, and where it does not know the model. */
  ifDown?: string;
  ifUnknown?: string;
}

export interface Occasion {
  conversation: string;
  hooks: ModelHooks;
}

/** One provider's way to send a request. Its methods throw; retries, wires and messages to the user are not its job. */
export interface Backend {
  /** The window, where the backend has learnt it. */
  readonly window?: number;
  /** The protocol carries a call's arguments as JSON text, so they can go back byte for byte. */
  readonly callsAsText?: boolean;
  /** Returns what must first be downloaded, unless `mayDownload`. */
  prepare?(hooks: ModelHooks, mayDownload: boolean): Promise<string | undefined>;
  stream(call: LanguageModelV3CallOptions, occasion: Occasion): Promise<AsyncIterable<LanguageModelV3StreamPart>>;
  /** Throws where the number of tokens that the server says it read shows that it cut the prompt. */
  confirm?(call: LanguageModelV3CallOptions, read: number): Promise<void>;
  close?(): Promise<void> | void;
}

/** A failure whose cause is known and whose message is ready for the user. It is not retried. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  constructor(
    readonly kind: ModelFailure["cause"],
    message: string,
  ) {
    super(message);
  }
}

export function overflow(id: string, window: number): ModelError {
  const size = figure(window);
  return new ModelError(
    "overflow",
    `The prompt does not fit the ${size}-token window of ${id}: attach less, raise --context, or choose a larger model.`,
  );
}
