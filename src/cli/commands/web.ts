import { once } from "node:events";
import { linkToEditor } from "../../server/editor-link.ts";
import { serve } from "../../server/index.ts";
import { interruption } from "../context.ts";
import { agentOptions } from "../flags.ts";
import { print, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const web: Handler = async (_words, flags) => {
  const signal = interruption();
  const editor = flags.editor ? linkToEditor() : undefined;
  const server = await serve({ ...agentOptions(flags), buffers: editor?.buffers }, { port: flags.port });
  if (editor) editor.announce(server.url);
  else {
    print(server.url);
    tell("Open that address in a browser. Runs go on when you close the tab. Ctrl+C stops the server.");
  }
  if (!signal.aborted) await once(signal, "abort");
  await server.close();
  return 0;
};
