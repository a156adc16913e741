import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { AgentContext, FileSystemCapabilities } from "@agentclientprotocol/sdk";
import type { Buffers } from "../agent/api.ts";

/** The editor's unsaved text, as far as the editor offers it. */
export function editorBuffers(
  client: AgentContext,
  offered: FileSystemCapabilities | undefined,
  cwd: string,
): Buffers | undefined {
  if (!offered?.readTextFile) return undefined;
  const root = realpathSync(cwd);

  /** The editor knows its files under `cwd`, which may lead through a link. */
  function editorsPath(path: string): string {
    const inside = relative(root, path);
    return inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : join(cwd, inside);
  }

  async function read(sessionId: string, path: string): Promise<string | undefined> {
    // For a file that does not exist yet, a client would show an error or answer with empty text.
    if (!existsSync(path)) return undefined;
    // Editors answer with an error for a file that they do not have open. The file is then read from disk.
    const file = await client
      .request("fs/read_text_file", { sessionId, path: editorsPath(path) })
      .catch(() => undefined);
    return file?.content;
  }

  async function write(sessionId: string, path: string, content: string): Promise<void> {
    await client.request("fs/write_text_file", { sessionId, path: editorsPath(path), content });
  }

  return offered.writeTextFile ? { read, write } : { read };
}
