import { commands, type ExtensionContext, type TextDocument, Uri, window, workspace } from "vscode";
import { DIFF_SCHEME, Diffs } from "./diffs.ts";
import { reportingErrors } from "./errors.ts";
import { attachment, planFile } from "./files.ts";
import { Panel, VIEW } from "./panel.ts";
import { folderAt, Servers } from "./servers.ts";
import { Status } from "./status.ts";

let stopServers: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Waymark");
  const servers = new Servers(context.asAbsolutePath("dist/waymark.cjs"), log);
  const status = new Status(servers);
  const diffs = new Diffs(servers);
  const assets = Uri.joinPath(context.extensionUri, "dist/panel");
  const panel = new Panel({
    assets,
    memory: context.workspaceState,
    servers,
    diffs,
    onCommand: () => status.refresh(),
  });
  stopServers = () => servers.stop();

  const actions: Record<string, (...args: never[]) => unknown> = {
    newSession: () => panel.show({ message: { type: "open_session" } }),
    showSession: (folder?: string, id?: string) =>
      panel.show({ folder: folderAt(folder), message: { type: "open_session", id } }),
    async attachSelection() {
      const editor = window.activeTextEditor;
      const parts = editor?.selections.filter(({ isEmpty }) => !isEmpty) ?? [];
      if (!editor || parts.length === 0) throw new Error("Select some text first.");
      for (const part of parts) await panel.show({ message: attachment(panel.folder, editor.document, part) });
    },
    async attachFile(uri?: Uri, selected?: Uri[]) {
      for (const one of Array.isArray(selected) && selected.length > 0 ? selected : [uri])
        await panel.show({ message: attachment(panel.folder, await documentAt(one)) });
    },
    async openPlan(uri?: Uri) {
      const document = await documentAt(uri);
      await panel.show({ folder: workspace.getWorkspaceFolder(document.uri), message: await planFile(document) });
    },
    openChangedFile: (uri: Uri) => diffs.openFile(uri),
    async chooseFolder() {
      const folder = await window.showWorkspaceFolderPick({ placeHolder: "The folder that Waymark works on" });
      if (folder) await panel.show({ folder });
    },
    async restart(key?: string) {
      const folder = folderAt(key) ?? panel.folder;
      if (folder) await servers.stop([folder]);
      await panel.show({ folder });
    },
    statusClicked: () => status.clicked(),
    showLog: () => log.show(),
  };

  context.subscriptions.push(
    log,
    status,
    // A hidden panel keeps what was typed and attached, and goes on following its session.
    window.registerWebviewViewProvider(VIEW, panel, { webviewOptions: { retainContextWhenHidden: true } }),
    workspace.registerTextDocumentContentProvider(DIFF_SCHEME, diffs),
    workspace.onDidChangeWorkspaceFolders(({ removed }) => servers.stop(removed).then(() => panel.refresh())),
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(`waymark.${name}`, (...args: never[]) => reportingErrors(() => action(...args))),
    ),
  );
}

export async function deactivate(): Promise<void> {
  await stopServers?.();
}

/** The file that a menu was opened on, or else the one that is being edited. */
async function documentAt(uri: Uri | undefined): Promise<TextDocument> {
  const document = uri instanceof Uri ? await workspace.openTextDocument(uri) : window.activeTextEditor?.document;
  if (!document) throw new Error("Open a text file first.");
  return document;
}
