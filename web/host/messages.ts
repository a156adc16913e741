// What the panel and an editor that hosts it say to each other. docs/vscode.md describes the arrangement.

export interface RelayedRequest {
  type: "request";
  id: string;
  path: string;
  method: string;
  headers: Record<string, string>;
  body?: Uint8Array<ArrayBuffer>;
}

/** A file of the project. `base` is the prefix of that project's routes. */
export interface HostFile {
  base: string;
  path: string;
}

/** What one step, or with no `step` the whole session, did to a file. */
export interface HostDiff extends HostFile {
  session: string;
  step?: string;
}

export type ToHost =
  | { type: "ready" }
  | RelayedRequest
  | { type: "abort"; id: string }
  | ({ type: "open_file" } & HostFile)
  | ({ type: "open_diff" } & HostDiff)
  | { type: "save"; name: string; bytes: Uint8Array<ArrayBuffer> };

/** The answer to a request: its head, any number of chunks, and its end. It can also end before its head. */
export type RelayedPart =
  | { type: "head"; id: string; status: number; headers: [string, string][] }
  | { type: "chunk"; id: string; bytes: Uint8Array }
  | { type: "end"; id: string; error?: string };

export type ToPage =
  | RelayedPart
  | { type: "attach"; name: string; text: string }
  | { type: "open_plan"; bytes: Uint8Array<ArrayBuffer>; path?: string }
  | { type: "open_session"; id?: string };
