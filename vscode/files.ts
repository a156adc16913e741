import { isAbsolute, relative, resolve, sep } from "node:path";
import { commands, type Selection, type TextDocument, Uri, type WorkspaceFolder, window, workspace } from "vscode";
import type { HostFile, ToPage } from "../web/host/messages.ts";
import type { Server } from "./server.ts";

export async function openFile(server: Server, { base, path }: HostFile): Promise<void> {
  // The tour has a folder of its own.
  const { project } = await server.get<{ project: string }>(`${base}/project`);
  const root = base === "/api" ? server.folder.uri.fsPath : project;
  if (within(root, resolve(root, path)) === undefined) throw new Error(`${path} is not in the project.`);
  const uri = Uri.file(resolve(root, path));
  await workspace.fs.stat(uri).then(undefined, () => {
    throw new Error(`There is no ${path} now.`);
  });
  await commands.executeCommand("vscode.open", uri);
}

export async function saveAs(folder: WorkspaceFolder, name: string, bytes: Uint8Array): Promise<void> {
  const uri = await window.showSaveDialog({ defaultUri: Uri.joinPath(folder.uri, name) });
  if (!uri) return;
  await workspace.fs.writeFile(uri, bytes);
  await commands.executeCommand("vscode.open", uri);
}

/** The document's text as the editor has it, or a part of it, named as the model would name that file. */
export function attachment(folder: WorkspaceFolder | undefined, document: TextDocument, part?: Selection): ToPage {
  const path = (folder && within(folder.uri.fsPath, document.fileName)) ?? document.fileName;
  const name = part ? `${path}:${linesOf(part)}` : path;
  return { type: "attach", name, text: document.getText(part) };
}

function linesOf({ start, end }: Selection): string {
  // A selection of whole lines ends at the start of the next.
  const last = end.character === 0 ? end.line : end.line + 1;
  return last > start.line + 1 ? `${start.line + 1}-${last}` : `${start.line + 1}`;
}

/** A saved plan goes as its bytes and with its path, as from the command line. An unsaved one is only its text. */
export async function planFile(document: TextDocument): Promise<ToPage> {
  const { uri, isDirty } = document;
  if (isDirty || uri.scheme !== "file")
    return { type: "open_plan", bytes: new TextEncoder().encode(document.getText()) };
  return { type: "open_plan", bytes: new Uint8Array(await workspace.fs.readFile(uri)), path: uri.fsPath };
}

function within(root: string, path: string): string | undefined {
  const inside = relative(root, path);
  return isAbsolute(path) && inside.split(sep)[0] !== ".." ? inside : undefined;
}
