import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelReply, ModelRequest } from "../../engine/ports.ts";

/** One request as a wire carries it, and the way back from its reply. */
export interface Exchange {
  call: LanguageModelV3CallOptions;
  /** Takes each piece of the reply's text as it comes, and returns what of it the user should see. */
  shown(piece: string): string;
  decode(reply: ModelReply): ModelReply;
}

export type Codec = (request: ModelRequest) => Exchange;
