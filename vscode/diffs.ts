import { basename } from "node:path";
import { commands, EventEmitter, type TextDocumentContentProvider, Uri } from "vscode";
import type { HostDiff } from "../web/host/messages.ts";
import { openFile } from "./files.ts";
import type { Server } from "./server.ts";
import { folderAt, keyOf, type Servers } from "./servers.ts";

export const DIFF_SCHEME = "waymark-diff";

type Sides = Record<"before" | "after", string | null>;

/** All that is needed to ask for one side of a diff. It is the query of that side's address. */
interface Side extends HostDiff {
  folder: string;
  side: keyof Sides;
}

/** Shows what Waymark did to a file in the editor's diff view. Both sides come from its snapshots, and are read-only. */
export class Diffs implements TextDocumentContentProvider {
  readonly #changed = new EventEmitter<Uri>();
  readonly onDidChange = this.#changed.event;

  constructor(private readonly servers: Servers) {}

  async open(server: Server, { base, session, step, path }: HostDiff): Promise<void> {
    const diff = { folder: keyOf(server.folder), base, session, step, path };
    // Asked first, so that a file which is not text gets the reason and no empty tab.
    const { before, after } = await compare(server, diff);
    const sides = (["before", "after"] as const).map((side) =>
      Uri.from({ scheme: DIFF_SCHEME, path: `/${path}`, query: JSON.stringify({ ...diff, side } satisfies Side) }),
    );
    // The same diff may be open from before the work went on.
    for (const uri of sides) this.#changed.fire(uri);
    const change = before === null ? "added" : after === null ? "deleted" : "changed";
    await commands.executeCommand("vscode.diff", ...sides, `${basename(path)} (${change} by Waymark)`);
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const side: Side = JSON.parse(uri.query);
    return (await compare(this.#serverOf(side), side))[side.side] ?? "";
  }

  /** Opens the real file that one side of a diff stands for. */
  openFile(uri: Uri): Promise<void> {
    const side: Side = JSON.parse(uri.query);
    return openFile(this.#serverOf(side), side);
  }

  #serverOf({ folder }: Side): Server {
    const open = folderAt(folder);
    if (!open) throw new Error(`${folder} is no longer open.`);
    return this.servers.of(open);
  }
}

function compare(server: Server, { base, session, step, path }: HostDiff): Promise<Sides> {
  const query = new URLSearchParams(step === undefined ? { path } : { path, step });
  return server.get(`${base}/sessions/${encodeURIComponent(session)}/compare?${query}`);
}
