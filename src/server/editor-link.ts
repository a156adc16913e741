import type { Buffers } from "../agent/api.ts";
import { WaymarkError } from "../text/errors.ts";
import type { EditorAnswer, ToEditor } from "./editor-messages.ts";

export interface EditorLink {
  buffers: Buffers;
  announce(url: string): void;
}

/** Talks to the editor that forked this process, over Node's channel between them. The process ends with the editor. */
export function linkToEditor(): EditorLink {
  if (!process.send) throw new WaymarkError("invalid", "--editor is only for Waymark's extension, which starts it.");
  // It made the editor's program act as Node. A command that inherited it could not start an Electron application.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const waiting = new Map<number, (text?: string) => void>();
  let lastId = 0;
  const leave = (): void => {
    for (const answer of waiting.values()) answer();
    process.kill(process.pid, "SIGTERM");
  };
  process.on("message", ({ id, text }: EditorAnswer) => waiting.get(id)?.(text));
  if (process.connected) process.once("disconnect", leave);
  else leave();

  const send = (message: ToEditor, failed?: () => void): unknown =>
    process.send?.(message, (error: Error | null) => error && failed?.());
  function ask(type: "read" | "save", path: string): Promise<string | undefined> {
    const id = ++lastId;
    return new Promise<string | undefined>((resolve) => {
      waiting.set(id, resolve);
      send({ type, id, path }, () => resolve(undefined));
    }).finally(() => waiting.delete(id));
  }

  return {
    buffers: {
      read: (_session, path) => ask("read", path),
      save: async (_session, path) => void (await ask("save", path)),
    },
    announce: (url) => void send({ type: "listening", url }),
  };
}
