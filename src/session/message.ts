export interface Image {
  name?: string;
  mediaType: string;
  /** Base64. */
  data: string;
}

/** A tool call as the provider sent it. */
export interface ModelCall {
  id: string;
  name: string;
  /** JSON text, which may be broken. */
  input: string;
}

/** A conversation's messages. They are converted only at the provider's door. */
export type Message =
  | { role: "user"; text: string; images?: Image[] }
  /** `raw` is JSON that the adapter needs to replay the reply exactly: thinking blocks, signatures, the order of parts. */
  | { role: "assistant"; text: string; calls: ModelCall[]; raw?: unknown }
  | { role: "tool"; id: string; name: string; ok: boolean; text: string; images?: Image[] };
