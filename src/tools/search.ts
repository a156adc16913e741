import * as z from "zod";
import { searchFiles } from "../workspace/files/search/search.ts";
import { consentFor, fileTool } from "./file-tool.ts";

export const searchTool = fileTool({
  name: "search",
  description: "Find lines matching a regex, as path:line:text. path (file or folder) and glob narrow it.",
  effect: "lookup",
  args: z.object({
    pattern: z.string().min(1),
    path: z.string().optional(),
    glob: z.string().optional(),
  }),
  async prepare({ pattern, path = "", glob }, files, context) {
    const place = files.layout.locate(path);
    return {
      consent: await consentFor(place, files, context),
      run: async () => ({
        ok: true,
        text: await searchFiles(files.layout, place, { pattern, glob, signal: context.signal }),
      }),
    };
  },
});
