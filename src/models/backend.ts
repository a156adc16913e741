import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { ModelHooks } from "../engine/ports.ts";
import type { Effort } from "../session/effort.ts";
import type { Env } from "../system/env.ts";
import type { Words } from "../text/messages/index.ts";
import type { Price } from "../text/prices.ts";
import type { ExtraHeaders } from "./http/headers.ts";
import type { Capabilities, Wire } from "./wire/capabilities.ts";

/** The context window, in tokens, of a model whose own is not known. */
export const DEFAULT_WINDOW = 128_000;

/** The model that the user connected in the panel. Its key is for the origin of `address`, and for no other. */
export interface ConnectedModel {
  /** `provider/name`. */
  model: string;
  address: string;
  key?: string;
}

export interface ModelOptions {
  baseUrl?: string;
  headers?: ExtraHeaders;
  connected?: ConnectedModel;
  wire?: Wire;
  /** The context window, in tokens. */
  context?: number;
  prices?: Record<string, Price>;
  env: Env;
  /** The state folder, which holds local models and their runtime. */
  state: string;
}

/** What is known of a model before any of its provider's code is loaded. */
export interface Source {
  id: string;
  /** The window to assume until the backend reports one. */
  window: number;
  /** The wire to start on, where that is not `tools`. */
  wire?: Wire;
  server?: Server;
  /** It runs on the user's own hardware. */
  free?: boolean;
  load(): Promise<Backend>;
}

/** The facts about a server that failure messages use. */
export interface Server {
  url: URL;
  key?: string;
  keyVariable?: string;
  /** The key, or the lack of one, is the connected model's, so `keyVariable` has no say. */
  isConnected?: boolean;
  headers: ExtraHeaders;
  /** What to tell the user to do if the server is down, if it does not know the model, and if it lacks the route. */
  ifDown?: Words;
  ifUnknown?: Words;
  ifNoRoute?: Words;
}

export interface ModelSetup {
  server?: Server;
  wire: Wire;
  isWindowGuessed: boolean;
  /** A request has failed with an HTTP status, which shows that the server is there. */
  answered: boolean;
}

export interface RequestContext {
  conversation: string;
  hooks: ModelHooks;
  capabilities: Capabilities;
  /** One of the backend's `efforts`. With none, the request says nothing about reasoning. */
  effort?: Effort;
}

/** Sends requests to one provider. Its methods throw: `ProviderModel` handles retries, wires and failure messages. */
export interface Backend {
  /** The window, where the backend has learnt it. */
  readonly window?: number;
  /** The protocol carries a call's arguments as JSON text, so they can go back byte for byte. */
  readonly callsAsText?: boolean;
  /** The efforts that it can ask for. `auto` is among them where that adds something to a request. */
  readonly efforts?: readonly Effort[];
  /**
   * Gets the model ready. If that needs a download and `mayDownload` is false, returns a description of the download.
   */
  prepare?(hooks: ModelHooks, mayDownload: boolean): Promise<string | undefined>;
  /** The number of parameters, where it is told. It never throws. */
  parameters?(): Promise<number | undefined> | number | undefined;
  stream(
    call: LanguageModelV3CallOptions,
    requestContext: RequestContext,
  ): Promise<AsyncIterable<LanguageModelV3StreamPart>>;
  /** Throws if `read`, the number of input tokens that the server reported, shows that it cut the prompt. */
  checkPromptNotCut?(call: LanguageModelV3CallOptions, read: number): Promise<void>;
  close?(): Promise<void> | void;
}
