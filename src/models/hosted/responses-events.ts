import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { isObject } from "../../text/json.ts";
import type { EventMender } from "../http/fetch.ts";

/**
 * For other servers of the Responses protocol, whose events the OpenAI package cannot always read. Some give an item a
 * new id in each event. Citations are left out: Waymark has no use for them, and one in another form would fail the reply.
 */
export function newResponsesMender(): EventMender {
  const ids = new Map<unknown, unknown>();
  return (event) => {
    const { type, item, output_index: index } = event;
    if (type === "response.output_text.annotation.added") return undefined;
    if (type === "response.output_item.added" && isObject(item)) ids.set(index, item.id);
    const id = ids.get(index);
    if (id === undefined) return event;
    return isObject(item) ? { ...event, item: { ...item, id } } : { ...event, item_id: id };
  };
}

/** Open models send their whole reasoning, in events that the package passes on only as raw ones. */
export async function* withRawReasoning(
  stream: AsyncIterable<LanguageModelV3StreamPart>,
): AsyncGenerator<LanguageModelV3StreamPart> {
  for await (const part of stream) {
    const event = part.type === "raw" && isObject(part.rawValue) ? part.rawValue : undefined;
    if (event?.type === "response.reasoning_text.delta" && typeof event.delta === "string")
      yield { type: "reasoning-delta", id: `whole ${event.item_id}`, delta: event.delta };
    else yield part;
  }
}
