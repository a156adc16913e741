import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { say, type Words } from "../../text/messages/index.ts";
import { ModelFailureError } from "../failure/error.ts";

/** Of text, reasoning and calls together. It is about four times what the largest output limits allow. */
const MAX_CHARACTERS = 2_000_000;
/** Of the whole response, for one whose bytes never add up to a part. Framing takes most of a usual stream. */
const MAX_MEGABYTES = 128;

function tooLong(limit: Words): ModelFailureError {
  return new ModelFailureError("unavailable", say("model_reply_too_long", { limit }));
}

/** A function to call with each part of one reply. It throws once they are too long together. */
export function sizeGuard(): (part: LanguageModelV3StreamPart) => void {
  // A call may come twice, in pieces and then whole, so the two are counted apart.
  const size = { passages: 0, pieces: 0, calls: 0 };
  return (part) => {
    if (part.type === "tool-call") size.calls += part.toolName.length + part.input.length;
    else if (part.type === "tool-input-delta") size.pieces += part.delta.length;
    else if ("delta" in part) size.passages += part.delta.length;
    if (size.passages + Math.max(size.pieces, size.calls) > MAX_CHARACTERS)
      throw tooLong(say("characters", { count: MAX_CHARACTERS }));
  };
}

/** A response's body, which throws once it is too long. */
export async function* bounded<Piece extends Uint8Array | string>(body: AsyncIterable<Piece>): AsyncGenerator<Piece> {
  let length = 0;
  for await (const piece of body) {
    length += piece.length;
    if (length > MAX_MEGABYTES * 2 ** 20) throw tooLong(`${MAX_MEGABYTES} MB`);
    yield piece;
  }
}
