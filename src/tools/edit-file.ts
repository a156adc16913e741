import * as z from "zod";
import { ALL_LINES, linesSeen, seenAs } from "../session/seen.ts";
import { count } from "../text/text.ts";
import { findSplices, lineAt } from "../workspace/files/content/matches.ts";
import { cellsIn, splicesInCells } from "../workspace/files/content/notebook.ts";
import { notText } from "../workspace/files/content/text-file.ts";
import { normalised, spliced } from "../workspace/files/content/view.ts";
import { FileError } from "../workspace/files/errors.ts";
import { consentFor, fileTool, locateWritable, refuseIfChanged } from "./file-tool.ts";

export const editFileTool = fileTool({
  name: "edit_file",
  description: "Replace old_text with new_text. It must match the file exactly, and only once unless all is true.",
  effect: "change",
  args: z.object({
    path: z.string().min(1),
    old_text: z.string().min(1, "is empty. Quote the text to replace, or make a new file with write_file"),
    new_text: z.string(),
    all: z.boolean().optional(),
  }),
  async prepare({ path, old_text, new_text, all = false }, files, context) {
    const location = locateWritable(path, files, context);
    const replacement = { oldText: normalised(old_text), newText: normalised(new_text), all };
    if (replacement.oldText === replacement.newText) {
      throw new FileError("old_text and new_text are the same, line ends aside, so there is nothing to change.");
    }
    return {
      consent: await consentFor(location, files, context),
      writes: [location.path],
      async run() {
        const file = await files.read(location);
        if (file.kind !== "text") throw notText(path, file);
        refuseIfChanged(location, file, context);
        const cells = cellsIn(path, file.view);
        const inCells = cells && splicesInCells(path, file.view, cells, replacement);
        const splices = inCells ?? findSplices(path, file.view, replacement);
        const { hash } = await files.save(location, spliced(file, splices), file);
        const line = lineAt(file.view, splices[0]?.start ?? 0);
        const places = splices.length > 1 ? `in ${splices.length} places, from line ${line}` : `at line ${line}`;
        const where = inCells ? `in ${count(splices.length, "cell")}` : places;
        const knewAll = linesSeen(context.seen.get(location.path), file.hash) === ALL_LINES;
        const seen = { [location.path]: seenAs(hash, knewAll ? ALL_LINES : 0) };
        return { ok: true, text: `Edited ${location.given} ${where}.`, seen };
      },
    };
  },
});
