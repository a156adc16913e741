// What `waymark web --editor` and the extension that forked it say to each other.

export type ToEditor = { type: "listening"; url: string } | { type: "read" | "save"; id: number; path: string };

/** `text` answers a `read` of a file that has unsaved text. */
export interface EditorAnswer {
  id: number;
  text?: string;
}
