import * as z from "zod";
import { notText } from "../workspace/files/content/text-file.ts";
import { rewritten } from "../workspace/files/content/view.ts";
import { consentFor, fileTool, locateWritable, refuseIfChanged } from "./file-tool.ts";

export const writeFileTool = fileTool({
  name: "write_file",
  description: "Create a file, with its folders, or replace all of its content.",
  effect: "change",
  args: z.object({ path: z.string().min(1), content: z.string() }),
  async prepare({ path, content }, files, context) {
    const location = locateWritable(path, files, context);
    return {
      consent: await consentFor(location, files, context),
      writes: [location.path],
      async run() {
        const found = await files.read(location);
        if (found.kind !== "text" && found.kind !== "missing") throw notText(path, found);
        const old = found.kind === "text" ? found : undefined;
        if (old) refuseIfChanged(location, old, context);
        const { hash } = await files.save(location, rewritten(old ?? { raw: "", view: "" }, content), old);
        return {
          ok: true,
          text: `${old ? "Replaced" : "Created"} ${location.given}.`,
          seen: { [location.path]: hash },
        };
      },
    };
  },
});
