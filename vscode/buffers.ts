import { realpathSync } from "node:fs";
import { type TextDocument, workspace } from "vscode";

export function unsavedText(path: string): string | undefined {
  return unsavedDocument(path)?.getText();
}

/** Once it is saved, the editor follows the file on disk by itself. */
export async function saveIfUnsaved(path: string): Promise<void> {
  await unsavedDocument(path)?.save();
}

/** Waymark names a file by its real path, and the editor may have opened it through a link. */
function unsavedDocument(path: string): TextDocument | undefined {
  return workspace.textDocuments.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === "file" && realPath(uri.fsPath) === path,
  );
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // The file has been deleted, and only the editor has its text.
    return path;
  }
}
