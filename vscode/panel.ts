import {
  commands,
  type Memento,
  type Uri,
  type WebviewView,
  type WebviewViewProvider,
  type WorkspaceFolder,
  workspace,
} from "vscode";
import type { ToHost, ToPage } from "../web/host/messages.ts";
import type { Diffs } from "./diffs.ts";
import { reportingErrors } from "./errors.ts";
import { openFile, saveAs } from "./files.ts";
import { pageHtml } from "./page.ts";
import { Relay } from "./relay.ts";
import type { Server } from "./server.ts";
import { folderAt, keyOf, openFolders, type Servers } from "./servers.ts";

export const VIEW = "waymark.panel";

interface PanelParts {
  /** The folder of the built panel. */
  assets: Uri;
  memory: Memento;
  servers: Servers;
  diffs: Diffs;
  /** Called when the page has sent something that can change a session. */
  onCommand(): void;
}

/** The side bar's view. It shows the panel for one folder at a time. */
export class Panel implements WebviewViewProvider {
  #view: WebviewView | undefined;
  /** The server of the page that is loaded. */
  #server: Server | undefined;
  /** Messages wait here until the page listens. */
  #waiting: ToPage[] | undefined = [];
  readonly #relay = new Relay((part) => this.#view?.webview.postMessage(part));

  constructor(private readonly parts: PanelParts) {
    // Trust is given in a modal page, and VS Code 1.114 destroys a view that first appears under one when it closes.
    void holdBack(!workspace.isTrusted);
  }

  /** The folder that was last chosen, or else the first. */
  get folder(): WorkspaceFolder | undefined {
    return folderAt(this.parts.memory.get("folder")) ?? openFolders()[0];
  }

  resolveWebviewView(view: WebviewView): void {
    this.#view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [this.parts.assets] };
    view.webview.onDidReceiveMessage((message: ToHost) => reportingErrors(() => this.#take(message)));
    view.onDidDispose(() => {
      if (this.#view !== view) return;
      this.#view = undefined;
      this.#unload();
    });
    this.#unload();
    this.refresh();
  }

  /** Loads the page anew if its folder or its server is no longer the same. */
  refresh(): void {
    const [view, folder] = [this.#view, this.folder];
    if (!view || !folder) return;
    view.description = openFolders().length > 1 ? folder.name : undefined;
    const server = this.parts.servers.of(folder);
    if (server === this.#server) return;
    this.#unload();
    this.#server = server;
    view.webview.html = pageHtml(view.webview, this.parts.assets, keyOf(folder));
  }

  /** Brings the panel forward, for that folder, and gives it the message. Where it cannot start, the view says why. */
  async show({ folder = this.folder, message }: { folder?: WorkspaceFolder; message?: ToPage }): Promise<void> {
    if (!folder || !workspace.isTrusted) return void (await commands.executeCommand("waymark.unavailable.focus"));
    await holdBack(false);
    await this.parts.memory.update("folder", keyOf(folder));
    this.refresh();
    await commands.executeCommand(`${VIEW}.focus`);
    if (message) this.#post(message);
  }

  #unload(): void {
    this.#relay.abortAll();
    this.#server = undefined;
    this.#waiting ??= [];
  }

  #post(message: ToPage): void {
    if (this.#waiting) this.#waiting.push(message);
    else void this.#view?.webview.postMessage(message);
  }

  async #take(message: ToHost): Promise<void> {
    const server = this.#server;
    if (message.type === "ready") return this.#greet();
    // A page that is being replaced must not reach another folder's server.
    if (!server || this.#waiting) return;
    switch (message.type) {
      case "request":
        await this.#relay.request(server, message);
        if (message.method !== "GET") this.parts.onCommand();
        return;
      case "abort":
        return this.#relay.abort(message.id);
      case "open_file":
        return openFile(server, message);
      case "open_diff":
        return this.parts.diffs.open(server, message);
      case "save":
        return saveAs(server.folder, message.name, message.bytes);
      default:
        return message satisfies never;
    }
  }

  /** The editor can also load the page again by itself, as when the view is moved. */
  #greet(): void {
    this.#relay.abortAll();
    const waiting = this.#waiting ?? [];
    this.#waiting = undefined;
    for (const message of waiting) this.#post(message);
  }
}

/** While the panel is held back, a button that starts it stands in its place. */
function holdBack(held: boolean): Thenable<unknown> {
  return commands.executeCommand("setContext", "waymark.heldBack", held);
}
