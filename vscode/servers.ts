import { commands, EventEmitter, type OutputChannel, type WorkspaceFolder, window, workspace } from "vscode";
import { plain } from "./errors.ts";
import { Server } from "./server.ts";

/** The window's servers: one for each folder that the panel has shown. Every one is started here. */
export class Servers {
  readonly #changed = new EventEmitter<void>();
  /** One has started, failed or ended. */
  readonly onChange = this.#changed.event;
  readonly #byFolder = new Map<string, Server>();

  constructor(
    private readonly program: string,
    private readonly log: OutputChannel,
  ) {}

  get all(): Server[] {
    return [...this.#byFolder.values()];
  }

  /** Starts the folder's server if it has none. One that has failed stays so until it is stopped. */
  of(folder: WorkspaceFolder): Server {
    if (!workspace.isTrusted) throw new Error("Waymark starts only in a trusted workspace.");
    const known = this.#byFolder.get(keyOf(folder));
    if (known) return known;
    const server = new Server(this.program, folder, this.log);
    server.onFailure((failure) => {
      this.#changed.fire();
      void offerRestart(failure, folder);
    });
    this.#byFolder.set(keyOf(folder), server);
    this.#changed.fire();
    return server;
  }

  async stop(folders: readonly WorkspaceFolder[] = this.all.map(({ folder }) => folder)): Promise<void> {
    await Promise.all(
      folders.map(keyOf).map(async (key) => {
        const server = this.#byFolder.get(key);
        await server?.stop();
        if (this.#byFolder.get(key) === server) this.#byFolder.delete(key);
      }),
    );
    this.#changed.fire();
  }
}

export function keyOf(folder: WorkspaceFolder): string {
  return folder.uri.fsPath;
}

export function openFolders(): WorkspaceFolder[] {
  return (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}

export function folderAt(key: string | undefined): WorkspaceFolder | undefined {
  return openFolders().find((folder) => keyOf(folder) === key);
}

async function offerRestart(failure: string, folder: WorkspaceFolder): Promise<void> {
  const choice = await window.showErrorMessage(plain(failure), "Restart", "Show Log");
  if (choice === "Restart") await commands.executeCommand("waymark.restart", keyOf(folder));
  if (choice === "Show Log") await commands.executeCommand("waymark.showLog");
}
