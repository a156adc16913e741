import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelReply, ModelRequest } from "../../engine/ports.ts";

/** One request encoded for a wire, with the functions that decode its reply. */
export interface Exchange {
  call: LanguageModelV3CallOptions;
  /** Takes each piece of the reply's text as it comes, and returns what of it the user should see. */
  shown(piece: string): string;
  decode(reply: ModelReply): ModelReply;
}

export type Codec = (request: ModelRequest) => Exchange;
