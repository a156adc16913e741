import * as z from "zod";
import { filesMatching, formatPaths } from "../workspace/files/search/list.ts";
import { fileTool } from "./file-tool.ts";

export const listFilesTool = fileTool({
  name: "list_files",
  description: "List the project's files, or those matching a glob such as src/**/*.ts. Skips ignored files.",
  effect: "lookup",
  args: z.object({ glob: z.string().optional() }),
  prepare: async ({ glob = "" }, { layout }, { signal }) => ({
    async run() {
      const paths = await filesMatching(layout, glob, signal);
      const none =
        "No files found. Ignored folders are skipped, unless the glob starts with one, as in node_modules/**.";
      return { ok: true, text: formatPaths(paths) || none };
    },
  }),
});
